#!/bin/sh
# IR text that parses, but that no C gives and no pass expects, must get a located error and status 1.
set -u
failures=0

refuse() { # MESSAGE TEXT [TARGET]
    output=$(printf '%b\n' "$2" | "$MCC_BUILD/mcc" -O2 -fverify --target="${3:-x86_64}" -S -xir - -o - 2>&1)
    [ $? = 1 ] && echo "$output" | grep -q "^<stdin>:[0-9]*:[0-9]*: .*error: .*$1" && return
    printf 'expected "%s" for\n%s\nbut got\n%s\n' "$1" "$2" "$output"
    failures=$((failures + 1))
}
refuse_in_body() { refuse "$1" "define void @f(ptr %p, i64 %n) {\n$2\nret void\n}" "${3:-}"; }

refuse_in_body 'wrong type' '%r = atomicrmw or ptr %p, float 1.0 monotonic'
refuse_in_body 'wrong type' '%r = atomicrmw add ptr %p, <2 x i8> zeroinitializer seq_cst'
refuse_in_body 'wrong type' '%r = atomicrmw add ptr %p, i64 %n'
refuse_in_body 'wrong type' '%r = call i1 @llvm.assume(i1 true)'
refuse_in_body 'wrong type' 'call void @llvm.memcpy(i64 %n, ptr %p, i64 8, i1 false)'
refuse_in_body 'wrong type' '%r = addrspacecast i64 %n to ptr'
refuse_in_body 'wrong type' '%r = zext <1 x i8> zeroinitializer to i32'
refuse_in_body 'wrong type' '%r = load <8 x i1>, ptr %p'
refuse_in_body 'depend on itself' '%r = bitcast i32 %r to i32'
refuse_in_body 'level 0' '%r = call ptr @llvm.returnaddress(i32 1)'
refuse_in_body 'unknown operation' '%r = call ptr @mcc.join()'
refuse_in_body 'too many operands' "%r = call i64 @llvm.smin($(yes 'i64 %n' | head -n 17 | paste -sd,))"
refuse_in_body 'variable argument list' 'call void @llvm.va_start(ptr %p)'
refuse_in_body 'do not suit' 'call void %p(i64 byval(i32) %n)'
refuse_in_body 'do not suit' '%r = call signext float %p()'
refuse_in_body 'no convention' '%r = call <3 x i32> %p()'
refuse_in_body 'no x86_fp80' '%r = load x86_fp80, ptr %p' amdgpu
refuse 'no convention' 'define void @f(<4 x i1> %mask) {\nret void\n}'
refuse_in_body 'cannot take' 'call void (...) %p(<2 x i1> zeroinitializer)' amdgpu
refuse 'cannot take' 'define amdgpu_kernel void @f(<4 x i1> %mask) {\nret void\n}' amdgpu
refuse 'not supported' 'define x86_fp80 @f(ptr %p) {\n%a = load <5 x i16>, ptr %p\n%r = bitcast <5 x i16> %a to x86_fp80\nret x86_fp80 %r\n}'
refuse 'returns void' 'define i8 @f(ptr sret(i8) %p) {\nret i8 0\n}'
refuse 'does not lead' '@a = alias i8, ptr @b\n@b = alias i8, ptr @a'
refuse 'starts as zero' '@a = common global i8 1'
refuse 'no thread-local' '@a = thread_local global i8 1' amdgpu
refuse 'no address space 2' '@a = addrspace(2) global i8 1' amdgpu
[ $failures = 0 ]
