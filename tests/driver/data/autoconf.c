// configure finds a working compiler, and tells the functions and headers that exist from those that do not.
// REQUIRES: autoconf make
// RUN: cd %t && cp %s main.c && printf 'main: main.c\n\t@CC@ @CFLAGS@ @DEFS@ main.c @LIBS@ -o main\n' > Makefile.in
// RUN: cd %t && printf '%%s\n' 'AC_INIT([example], [1])' AC_PROG_CC AC_C_BIGENDIAN 'AC_CHECK_SIZEOF([long])' 'AC_CHECK_HEADERS([unistd.h absent.h])' 'AC_CHECK_FUNCS([memcpy absent])' 'AC_SEARCH_LIBS([cos], [m])' 'AC_CONFIG_FILES([Makefile])' AC_OUTPUT > configure.ac
// RUN: cd %t && autoconf && ./configure CC=mcc && make -s && ./main
// CHECK: whether the C compiler works\.\.\. yes
// CHECK: bigendian\.\.\. no
// CHECK: absent\.h\.\.\. no
// CHECK: for memcpy\.\.\. yes
// CHECK-NEXT: for absent\.\.\. no
// CHECK: ^long has 8 bytes$
#include <stdio.h>

int main(void) { printf("long has %d bytes\n", SIZEOF_LONG); }
