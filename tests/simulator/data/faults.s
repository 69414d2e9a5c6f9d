; Each case becomes main in turn. The simulator must stop it at the right line and lane.

; RUN: sed 's/^no_wait:/main:/' %s | mcc-sim -; test $? = 125
; CHECK: ^-:7: error: lane 0: missing wait: the load into v0 at line 6 may not have finished
no_wait:
	scratch_load_dword v0, off, s32
	v_add_u32 v0, 1, v0

; RUN: ! sed 's/^short_wait:/main:/' %s | mcc-sim -
; CHECK: ^-:16: error: lane 0: missing wait: the load into v1
short_wait:
	scratch_load_dword v0, off, s32
	scratch_load_dword v1, off, s32
	s_waitcnt vmcnt(1)
	v_mov_b32 v2, v0
	v_mov_b32 v2, v1

; A flat load may come back by either route.
; RUN: ! sed 's/^flat_wait:/main:/' %s | mcc-sim -
; CHECK: ^-:25: error: lane 0: missing wait
flat_wait:
	v_mov_b64 v[0:1], src_private_base
	flat_load_dword v0, v[0:1]
	s_waitcnt vmcnt(0)
	v_mov_b32 v2, v0

; Scalar loads finish in any order.
; RUN: ! sed 's/^scalar_wait:/main:/' %s | mcc-sim -
; CHECK: ^-:34: error: lane 0: missing wait: the load into s0
scalar_wait:
	s_load_dword s0, s[4:5], 0
	s_load_dword s1, s[4:5], 4
	s_waitcnt lgkmcnt(1)
	s_mov_b32 s2, s0

; RUN: ! sed 's/^overwritten_load:/main:/' %s | mcc-sim -
; CHECK: ^-:40: error: lane 0: missing wait
overwritten_load:
	ds_read_b32 v0, v31
	v_mov_b32 v0, 0

; RUN: ! sed 's/^hazard_across_branch:/main:/' %s | mcc-sim -
; CHECK: ^-:48: error: lane 0: hazard: vcc_lo was written at line [0-9]+, which needs 2 wait states here, not 1
hazard_across_branch:
	v_cmp_eq_u32 vcc, 0, v31
	s_branch .Ltarget
.Ltarget:
	v_cndmask_b32 v0, 0, v31, vcc

; RUN: ! sed 's/^unwritten_result:/main:/' %s | mcc-sim -
; CHECK: ^-:53: error: lane 0: a read of unwritten register v7 decides main's result
unwritten_result:
	v_add_u32 v3, v7, v31
	v_lshlrev_b32 v0, 1, v3
	s_setpc_b64 s[30:31]

; RUN: ! sed 's/^unwritten_lane:/main:/' %s | mcc-sim --lanes 8 -
; CHECK: ^-:63: error: lane 5: a read of unwritten register v3 decides an address
unwritten_lane:
	s_mov_b64 exec, 0xdf
	v_mov_b32 v3, 0
	s_mov_b64 exec, 0xff
	scratch_load_dword v0, v3, off

; RUN: ! sed 's/^unwritten_branch:/main:/' %s | mcc-sim -
; CHECK: ^-:68: error: lane 0: a read of unwritten register s20 decides a branch
unwritten_branch:
	s_cmp_eq_u32 s20, 0
	s_cbranch_scc1 .Ltarget

; RUN: ! sed 's/^unwritten_mask:/main:/' %s | mcc-sim -
; CHECK: ^-:74: error: lane 0: a read of unwritten register s20 decides exec
unwritten_mask:
	s_and_saveexec_b64 s[0:1], s[20:21]

; RUN: ! sed 's/^unwritten_spill:/main:/' %s | mcc-sim -
; CHECK: ^-:80: error: lane 0: a load of what was stored from an unwritten register decides main's result
unwritten_spill:
	scratch_store_dword off, v9, s32
	scratch_load_dword v0, off, s32
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]

; Garbage that makes no difference is no fault.
; RUN: sed 's/^harmless_garbage:/main:/' %s | mcc-sim -; test $? = 3
harmless_garbage:
	v_lshl_or_b32 v0, v9, 16, 3
	v_and_b32 v0, 0xffff, v0
	s_setpc_b64 s[30:31]

; RUN: ! sed 's/^clobbered_by_call:/main:/' %s | mcc-sim -
; CHECK: ^-:97: error: lane 0: a read of unwritten register v5
clobbered_by_call:
	s_mov_b64 s[34:35], s[30:31]
	v_mov_b32 v5, 0
	s_call_b64 s[30:31], abs
	scratch_load_dword v0, v5, off

; RUN: ! sed 's/^unsaved_register:/main:/' %s | mcc-sim -
; CHECK: ^-:103: error: lane 0: main does not preserve v40
unsaved_register:
	v_mov_b32 v40, 0
	s_setpc_b64 s[30:31]

; RUN: ! sed 's/^unsaved_lane:/main:/' %s | mcc-sim -
; CHECK: ^-:109: error: lane 9: main does not preserve v3
unsaved_lane:
	v_writelane_b32 v3, s30, 9
	s_setpc_b64 s[30:31]

; RUN: ! sed 's/^past_the_end:/main:/' %s | mcc-sim --lanes 64 -
; CHECK: ^-:118: error: lane 3: out of bounds: 4 bytes at offset 12 of table, which has 12
past_the_end:
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, table@rel32@lo+4
	s_addc_u32 s1, s1, table@rel32@hi+12
	v_lshlrev_b32 v1, 2, v31
	global_load_dword v0, v1, s[0:1]

; RUN: ! sed 's/^read_only:/main:/' %s | mcc-sim -
; CHECK: ^-:126: error: lane 0: a write to table, which is read-only
read_only:
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, table@rel32@lo+4
	s_addc_u32 s1, s1, table@rel32@hi+12
	global_store_dword v31, v31, s[0:1]

; RUN: ! sed 's/^below_the_stack:/main:/' %s | mcc-sim -
; CHECK: ^-:131: error: lane 0: out of bounds: 4 bytes at offset -4 of scratch memory
below_the_stack:
	scratch_load_dword v0, off, s32 offset:-4

; RUN: ! sed 's/^null_pointer:/main:/' %s | mcc-sim -
; CHECK: ^-:137: error: lane 0: out of bounds: there is no object at 0x0
null_pointer:
	v_mov_b64 v[0:1], 0
	flat_load_dword v0, v[0:1]

; RUN: ! sed 's/^after_free:/main:/' %s | mcc-sim -
; CHECK: ^-:146: error: lane 0: out of bounds: .* of a freed block
after_free:
	v_mov_b64 v[0:1], 16
	s_call_b64 s[30:31], malloc
	v_mov_b64 v[40:41], v[0:1]
	s_call_b64 s[30:31], free
	flat_load_dword v0, v[40:41]

; RUN: ! sed 's/^unknown:/main:/' %s | mcc-sim -
; CHECK: ^-:151: error: lane 0: unknown instruction 'v_mad_f32'
unknown:
	v_mad_f32 v0, v0, v0, v0

; RUN: ! sed 's/^runaway:/main:/' %s | mcc-sim --max-steps 1000 -
; CHECK: ^-:158: error: lane 0: the step limit of 1000 is reached
runaway:
	s_branch runaway_loop
runaway_loop:
	s_branch runaway_loop

; RUN: ! sed 's/^wild_jump:/main:/' %s | mcc-sim -
; CHECK: ^-:163: error: lane 0: a jump to 0x[0-9a-f]+, where there is no instruction
wild_jump:
	s_setpc_b64 s[4:5]

; RUN: ! sed 's/^half_of_vcc:/main:/' %s | mcc-sim -
; CHECK: error: lane 0: hazard: line [0-9]+ wrote only half of vcc
half_of_vcc:
	s_mov_b64 vcc, 0
	s_mov_b32 vcc_hi, 1
	s_cbranch_vccz .Ltarget

; RUN: ! sed 's/^straddling_load:/main:/' %s | mcc-sim -
; CHECK: error: lane 0: hazard: a scalar load that is not aligned to its size overwrites its own address
straddling_load:
	s_load_dwordx2 s[4:5], s[4:5], 4

; RUN: ! sed 's/^wide_private_atomic:/main:/' %s | mcc-sim -
; CHECK: error: lane 0: the hardware drops an atomic operation on 64 bits of scratch memory
wide_private_atomic:
	v_mov_b64 v[0:1], src_private_base
	flat_atomic_add_x2 v[0:1], v[0:1]

; RUN: ! sed 's/^odd_base:/main:/' %s | mcc-sim -
; CHECK: error: lane 0: a scalar load drops the two low bits of its base
odd_base:
	s_mov_b64 s[0:1], 1
	s_load_dword s2, s[0:1], 0x3

; RUN: ! sed 's/^late_offset:/main:/' %s | mcc-sim -
; CHECK: error: lane 0: the address lies below its space until the offset is added
late_offset:
	v_mov_b64 v[0:1], src_shared_base
	v_lshl_add_u64 v[0:1], v[0:1], 0, -4
	flat_load_dword v0, v[0:1] offset:4

; RUN: ! sed 's/^no_return:/main:/' %s | mcc-sim -
; CHECK: error: lane 0: execution ran past the end of the code
no_return:
	s_nop 0

	.section .rodata
	.type table,@object
table:
	.long 1, 2, 3
	.type neighbour,@object
neighbour:
	.long 4
