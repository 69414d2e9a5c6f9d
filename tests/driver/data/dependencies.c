// RUN: cd %t && mkdir out && cp %s main.c && touch 'a b$.h' && mcc -MM -MP main.c
// CHECK: ^main\.o: main\.c a\\ b\$\$\.h$
// CHECK-NEXT: ^a\\ b\$\$\.h:$
// RUN: cd %t && mcc -M main.c
// CHECK: stddef\.h
// RUN: cd %t && mcc -MMD -S -emit-llvm main.c -o out/main.ll && cat out/main.d
// CHECK: ^out/main\.ll: main\.c a
// RUN: cd %t && mcc -MMD -MF rule -MT 'one' -MQ 'two$' -E main.c -o /dev/null && cat rule
// CHECK: ^one two\$\$: main\.c a
// RUN: cd %t && echo '#include "generated.h"' > new.c && mcc -MM -MG new.c
// CHECK: ^new\.o: new\.c generated\.h$
#include "a b$.h"
#include <stddef.h>
