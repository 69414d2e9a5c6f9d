/* Stands before glibc's header, which would use _Float128 and its kin with any compiler that claims GNU C 4.3. */
#ifndef _BITS_FLOATN_H
#define _BITS_FLOATN_H

#define __HAVE_FLOAT16 0
#define __HAVE_DISTINCT_FLOAT16 0
#define __HAVE_FLOAT32 0
#define __HAVE_DISTINCT_FLOAT32 0
#define __HAVE_FLOAT64 0
#define __HAVE_DISTINCT_FLOAT64 0
#define __HAVE_FLOAT128 0
#define __HAVE_DISTINCT_FLOAT128 0
#define __HAVE_FLOAT32X 0
#define __HAVE_DISTINCT_FLOAT32X 0
#define __HAVE_FLOAT64X 0
#define __HAVE_DISTINCT_FLOAT64X 0
#define __HAVE_FLOAT128X 0
#define __HAVE_DISTINCT_FLOAT128X 0
#define __HAVE_FLOAT64X_LONG_DOUBLE 0
#define __HAVE_FLOAT128_UNLIKE_LDBL 0
#define __HAVE_FLOATN_NOT_TYPEDEF 0

#endif
