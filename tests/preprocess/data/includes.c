// RUN: cd "$(dirname %s)" && mcc -E -P -Iheaders/first -Iheaders/second -I headers/first includes.c
#include <layered.h>
// CHECK: ^first 1$
// CHECK-NEXT: ^second 2 "headers/second/layered.h"$
#include "headers/once.h"
#include "headers/first/../once.h"
// CHECK-NEXT: ^once$
#define QUOTED "headers/guarded.h"
#include QUOTED
#include QUOTED
// CHECK-NEXT: ^guarded$
#undef GUARD
#define ANGLED(name) <../name.h>
#include ANGLED(guarded)
// CHECK-NEXT: ^guarded$
#include "headers/half_guarded.h"
#include "headers/half_guarded.h"
// CHECK-NEXT: ^inside$
// CHECK-NEXT: ^outside$
// CHECK-NEXT: ^outside$
#line 100 "other\\name.c"
__LINE__ __FILE__ __BASE_FILE__
// CHECK-NEXT: ^100 "other\\\\name.c" "includes.c"$

// Tools that read the markers must learn of every header, and the output must mean the same when read again.
// RUN: cd "$(dirname %s)" && mcc -E -Iheaders/first -isystem headers/second includes.c | tee %t/out.i
// CHECK: ^# 1 "headers/first/layered.h" 1$
// CHECK: ^# 1 "headers/second/layered.h" 1 3$
// CHECK: ^# 6 "includes.c" 2$
// CHECK: ^# 100 "other\\\\name.c"$
// RUN: mcc -E -Dfirst=wrong %t/out.i
// CHECK: ^# 1 "headers/first/layered.h"$
// CHECK-NEXT: ^first 1$
