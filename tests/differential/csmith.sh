#!/bin/sh
# usage: csmith.sh SEED
# Writes program.c and `expected` in the current folder, from csmith's seeds 25 * SEED and the next 24. Their names get
# the seed as a suffix, so that they share one file and one run of each tool. Those that are nearly empty, or that do
# not finish at once, are left out.
set -eu
data=$(dirname "$0")/data

join() {
    echo '#include "csmith.h"'
    cat "$@"
    echo 'int main(void) {'
    printf 'run(%s);\n' "$@"
    echo '}'
}

for seed in $(seq $((25 * $1)) $((25 * $1 + 24))); do
    csmith --seed "$seed" --concise --no-argc --max-funcs 4 --max-block-depth $((3 + seed % 2)) \
        --max-expr-complexity 7 --max-array-dim 2 --max-array-len-per-dim 6 |
        sed -E "/^#include/d; s/^int main /int seed$seed/; s/\\b(g_|func_|S|U)[0-9]+\\b/&_$seed/g" >"seed$seed"
done
find . -name 'seed*' -size -3000c -delete
join seed* >program.c
cc -w -Wno-packed-bitfield-compat -DSIFT -I"$data" -I/usr/include/csmith program.c -o reference
./reference >expected
join $(cut -d' ' -f1 expected) >program.c
rm seed* platform.info
