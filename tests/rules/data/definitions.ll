; The definitions of the generic operations agree with LLVM's constant folder, on edge and random values of every type.
; LLVM leaves some claims unfolded, such as those on the high half of a product.
; REQUIRES: opt-22
; RUN: $MCC_BUILD/tests/rules/fold-claims | opt-22 -passes=instsimplify -S -o %t/folded.ll
; RUN: ! grep -B1 -E 'ret i1 (false|poison|undef)' %t/folded.ll
; RUN: test $(grep -c 'ret i1 true' %t/folded.ll) -gt 10000
