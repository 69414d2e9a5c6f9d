#!/bin/sh
# Every kind of directive must be able to fail, or the tests that use it prove nothing.
file=$(mktemp)
trap 'rm -f "$file"' EXIT
try() {
    wanted=$1
    shift
    printf '// %s\n' "$@" >"$file"
    "$expect" "$file" >/dev/null 2>&1
    [ $? = "$wanted" ] || { echo "expected status $wanted from: $*"; exit 1; }
}
expect=$1
run='RUN: echo one; echo two; echo three'
try 0 "$run" 'CHECK: one' 'CHECK-NOT: four' 'CHECK-NEXT: ^two$' 'CHECK: three' 'CHECK-NOT: one'
try 1 'RUN: false'
try 1 'RUN: false | cat'
try 1 "$run" 'CHECK: four'
try 1 "$run" 'CHECK: two' 'CHECK: one'
try 1 "$run" 'CHECK: one' 'CHECK-NEXT: three'
try 1 "$run" 'CHECK: one' 'CHECK-NOT: two' 'CHECK: three'
try 1 "$run" 'CHECK-NOT: three'
try 1 'no directive at all'
try 77 'REQUIRES: no-such-program' "$run"
