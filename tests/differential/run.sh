#!/bin/sh
# usage: run.sh [-c CACHE] [-g GPU_COMPILER] [-o OPTIONS] functions|loops|lanes|csmith FIRST LAST [PROCESSOR...]
# Builds the generator's program for each seed from FIRST to LAST at -O0 and -O2, and compares what it prints with the
# system compiler's unoptimised build. The processors take turns. The folder CACHE keeps each program with its answer,
# and with no processor it is only filled. GPU_COMPILER takes the place of mcc, and OPTIONS are passed to either.
set -u
here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "${MCC_BUILD:-build}" && pwd) || exit 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cache=$work gpu_compiler="sh $here/../amdgpu/compile.sh" options=
while getopts c:g:o: option; do
    case $option in c) cache=$OPTARG ;; g) gpu_compiler=$OPTARG ;; o) options=$OPTARG ;; *) exit 2 ;; esac
done
shift $((OPTIND - 1))
generator=$1 first=$2 last=$3
shift 3
common="-w -ffp-contract=off -I$here/data -I$here/../simulator/data/lanes"
options="$common $options"
export MCC_BUILD="$build"

skip() { echo "skipped: $1"; exit 77; }
if [ "$generator" = csmith ]; then
    command -v csmith >/dev/null && [ -d /usr/include/csmith ] || skip "csmith or its headers are not installed"
    options="$options -I/usr/include/csmith"
fi
for processor; do
    case $processor in *-v2) flag=sse4_2 ;; *-v3) flag=avx2 ;; *-v4) flag=avx512vl ;; *) flag=sse2 ;; esac
    grep -qw $flag /proc/cpuinfo || skip "this processor lacks $flag"
done

# The limits are on processor time, which a busy machine does not stretch. Without -frounding-math, gcc gives -0 for
# `0.0f - (float)n` when n is zero, even unoptimised.
prepare() (
    ulimit -t 20
    mkdir -p "$work/new" "$cache" && cd "$work/new" || exit
    if [ "$generator" = csmith ]; then
        sh "$here/csmith.sh" "$seed"
    else
        "$build/tests/differential/generate-$generator" "$seed" >program.c &&
            cc $common -Wno-psabi -Wno-packed-bitfield-compat -frounding-math program.c -o reference -lm &&
            ./reference >expected
    fi && rm reference
)

run() (
    ulimit -t 20
    case $generator in lanes) lanes=64 ;; *) lanes=1 ;; esac
    case $processor in
    gfx*) $gpu_compiler "$@" -mcpu="$processor" -S -o "$work/ours.s" && "$build/mcc-sim" --lanes $lanes "$work/ours.s" ;;
    *) "$build/mcc" -fverify "$@" -march="$processor" -o "$work/ours" -lm && "$work/ours" ;;
    esac
)

# A line of output starts with the name of the function, or of csmith's program, that it stands for.
cases=0 failures=0
for seed in $(seq "$first" "$last"); do
    folder=$cache/$generator-$seed
    [ -d "$folder" ] || { prepare && mv "$work/new" "$folder"; } || { echo "seed $seed has no answer"; exit 1; }
    cases=$((cases + $(cut -d' ' -f1 "$folder/expected" | sort -u | wc -l)))
    [ $# -gt 0 ] || continue
    processor=$1
    shift
    set -- "$@" "$processor"
    for level in -O0 -O2; do
        run $level $options "$folder/program.c" >"$work/actual" 2>&1
        status=$?
        [ $status != 77 ] || { cat "$work/actual"; exit 77; }
        [ $status = 0 ] && cmp -s "$folder/expected" "$work/actual" && continue
        difference=$(diff "$folder/expected" "$work/actual" | grep '^>' | head -3 | tr '\n' ' ')
        echo "$generator $seed, $processor $level: status $status $difference"
        failures=$((failures + 1))
    done
done
case $generator in csmith) unit=programs ;; *) unit=functions ;; esac
[ $# -gt 0 ] && echo "$cases $unit compared; $failures builds failed" || echo "$cases $unit are ready"
[ $failures = 0 ] && [ $cases -gt 0 ]
