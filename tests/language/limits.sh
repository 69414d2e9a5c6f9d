#!/bin/sh
# What is past a limit is refused by name. What is merely long compiles, as does what nests just within it.
set -u
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0

# Writes: the start, COUNT openings, the middle, COUNT closings, the end.
write() {
    awk -v count="$1" -v start="$2" -v opening="$3" -v middle="$4" -v closing="$5" -v end="$6" 'BEGIN {
        printf "%s", start
        for (i = 0; i < count; i++) printf opening, i, i + 1
        printf "%s", middle
        for (i = 0; i < count; i++) printf "%s", closing
        print end
    }' > "$work/input.c"
}

# AddressSanitizer reserves terabytes, so it cannot start under a limit on memory.
memory=2000000
(ulimit -v $memory && "$MCC_BUILD/mcc" --version) > /dev/null 2>&1 || memory=unlimited

compile() (
    ulimit -t 60 && ulimit -v $memory && "$MCC_BUILD/mcc" -w -S -o /dev/null "$work/input.c" > "$work/messages" 2>&1
)

accepts() {
    write "$@"
    compile || { echo "not compiled: $*"; head -c 300 "$work/messages"; status=1; }
}

refuses() {
    message=$1
    shift
    write "$@"
    if compile || ! grep -q "$message" "$work/messages"; then echo "not refused: $*"; status=1; fi
}

nests() {
    accepts 250 "$@"
    refuses 'nested too deeply' 20000 "$@"
}

function='struct S { struct S *next; }; int g(int); int f(int x, struct S *p) {'
nests "$function return" '(' x ')' '; }'
nests "$function return" ' -' x '' '; }'
nests "$function return" '(long)' x '' '; }'
nests "$function return" ' g(' x ')' '; }'
nests "$function return" ' x ? 1 :' x '' '; }'
nests "$function return" ' x =' 1 '' '; }'
nests "$function return" ' sizeof ' x '' '; }'
nests "$function return" '({' x ';})' '; }'
nests "$function return !p" '->next' '' '' '; }'
nests "$function" '{' 'x++;' '}' 'return x; }'
nests "$function" 'if (x) ' 'x++;' '' 'return x; }'
nests "$function" 'while (x--) ' 'x++;' '' 'return x; }'
nests 'int' '(' x ')' ';'
nests 'int' '*' x '' ';'
nests 'int x' '[1]' '' '' ';'
nests 'int x =' '{' 1 '}' ';'
nests '' 'struct {' 'int x;' '} x;' ''
nests '' 'typeof(' int ')' 'x;'
nests 'void f' '(void g' '(void)' ')' ';'
nests 'typedef int t0;' 'typedef t%d *t%d;' '' '' ''

accepts 20000 "$function return x" ' + g(%d)' '' '' '; }'
accepts 20000 "$function return x" ' < 1L' '' '' '; }'
accepts 20000 "$function return x" ', g(%d)' '' '' '; }'
accepts 20000 "$function _Complex int z = x; return z" ' - z' '' '' '; }'
accepts 5000 "$function return x" ' && g(%d)' '' '' '; }'
accepts 5000 "$function" 'if (x == %d) g(%d); else ' ';' '' 'return x; }'
accepts 20000 "$function switch (x) {" 'case %d:' 'x++; }' '' 'return x; }'
accepts 20000 "$function" 'l%d:' '' '' 'return x; }'
accepts 5000 "$function" 'l%d: ; char a%d[x]; if (g(0)) goto l0;' '' '' 'return x; }'
accepts 100000 'int table[] = {' '%d,' '' '' '};'
accepts 100 'typedef int t0;' 'typedef union { t%d a, b; } t%d;' 't100 f(t100 x) { return x; }' '' ''
accepts 1 'char big[1u << 30], sparse[1u << 30] = {1, [1u << 29] = 2};' '' '' '' ''
accepts 20000 'int a0;\n#define A(n, m) extern int a##m __attribute__((alias("a" #n)));\n' 'A(%d, %d)' '' '' ''
refuses 'too many variable-length arrays' 20000 "$function" 'char a%d[x];' '' '' '}'
refuses 'function is too long' 2000 "int fesetround(int); $function" 'int a%d = fesetround(x);' '' '' '}'

# Each of these doubles in size at every step.
refuses 'function is too long' 40 \
    '#define A static inline __attribute__((always_inline)) void\nA f0(void) {}\n#define D(n, m) A f##m(void) { f##n(); f##n(); }\n' \
    'D(%d, %d)' 'void g(void) { f40(); }' '' ''
refuses 'type is too large' 40 'typedef int t0;\n#define D(n, m) typedef int (*t##m)(t##n, t##n);\n' 'D(%d, %d)' '' '' ''
refuses 'more than 1 GiB' 1 'struct S { char a[1ul << 32]; }; int f(struct S s) { return s.a[0]; }' '' '' '' ''
exit $status
