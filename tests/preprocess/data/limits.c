// Input past a limit is refused, and not left to exhaust the machine.
// RUN: cd %t && echo '#include "loop.c"' > loop.c && ! mcc -E loop.c
// CHECK: fatal error: #include is nested more than 200 deep
// RUN: ! { echo '#define f(x) x'; yes 'f(' | head -n 1100; yes ')' | head -n 1100; } | mcc -E -
// CHECK: fatal error: macro calls are nested more than 1024 deep
// RUN: ! { echo '#define f(x) x x'; yes 'f(' | head -n 40; echo 1; yes ')' | head -n 40; } | mcc -E -
// CHECK: fatal error: macro 'f' expands to more than 4194304 tokens
// RUN: ! { printf '#if '; yes '(' | head -n 100000 | tr -d '\n'; printf '\n#endif\n'; } | mcc -E -
// CHECK: error: more than 1024 levels of nesting
// RUN: ! { echo '#define m0'; for i in $(seq 40); do echo "#define m$i m$((i-1)) m$((i-1))"; done; echo m40; } | mcc -E -
// CHECK: fatal error: one macro expansion rescans more than
// RUN: ! { printf '#define f(x) x'; yes ' ## x' | head -n 40000 | tr -d '\n'; printf '\nf(a)\n'; } | mcc -E -
// CHECK: fatal error: one macro expansion rescans more than
