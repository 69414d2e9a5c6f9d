; The command line of a kernel, and the checks on its descriptor. The kernel adds `step` to each element.

; RUN: mcc-sim %s --kernel add --grid 2 --block 3 --arg i32=-5 --arg 'out:i32[7]=10,0x20'
; CHECK: ^out: 5 27 5 27 5 27 10$
; CHECK-NEXT: ^executed 26 instructions: 4 scalar, 4 vector, 0 matrix, 10 memory, 8 control$

; Files, as people save them.
; RUN: cd %t && printf '\357\273\2771 2\r\n3\r\n' > values && printf '# step\r\nu32=1\r\n\r\nu32[]=@values \r\n' > arguments && (printf '\357\273\277'; sed 's/$/\r/' %s) > add.s && mcc-sim add.s --kernel add --block 3 --args arguments
; CHECK: ^arg1: 2 3 4$

; RUN: mcc-sim %s --kernel add --block 2 --arg u32=1 --arg 'u32[]=7,8' --trace
; CHECK: ^block 0,0,0 wave 0 .*launch.s:[0-9]+: v_add_u32 v1, s3, v1 +; exec=3 v1=00000008,00000009$

; RUN: ! mcc-sim %s --kernel add --grid 2 --block 100 --arg u32=1 --arg 'u32[170]'
; CHECK: error: lane 6 of wave 1 of block 1,0,0: out of bounds: 4 bytes at offset 680 of arg1, which has 680
; RUN: ! sed 's/v_add_u32 v1, s3, v1/v_add_u32 v1, s1, v2/; s/free_vgpr 2/free_vgpr 3/' %s | mcc-sim - --kernel add --arg u32=1 --arg 'u32[64]'
; CHECK: a read of unwritten register v2 decides a buffer's contents
; RUN: ! sed 's/free_vgpr 2/free_vgpr 1/' %s | mcc-sim - --kernel add --arg u32=1 --arg 'u32[64]'
; CHECK: v1 is beyond the 1 registers of its kind that the kernel asks for
; RUN: ! sed 's/^.s_endpgm/ds_write_b32 v0, v1/' %s | mcc-sim - --kernel add --arg u32=1 --arg 'u32[64]'
; CHECK: lane 4 of wave 0 of block 0,0,0: out of bounds: 4 bytes at offset 16 of LDS, which has 16
; RUN: ! sed '/denorm_mode/d' %s | mcc-sim - --kernel add --arg u32=1 --arg 'u32[64]'
; CHECK: only IEEE mode with denormals is simulated

; RUN: ! mcc-sim %s --kernel add --arg u32=1
; CHECK: the kernel takes 16 bytes of arguments, but those given fill 8
; RUN: ! mcc-sim %s --kernel add --arg u8=256
; CHECK: '256' is not a value of the argument's type
; RUN: ! mcc-sim %s --kernel add --arg 'int[3]'
; CHECK: 'int' is not a type
; RUN: ! mcc-sim %s --kernel add --block 64,64
; CHECK: a block has at most 1024 threads
; RUN: ! mcc-sim %s --kernel subtract
; CHECK: no kernel named 'subtract'
; RUN: ! mcc-sim %s
; CHECK: the program has no main

; Bad assembly is refused before anything runs.
; RUN: ! echo 'main: v_add_u32 v0, v1' | mcc-sim -
; CHECK: ^-:1: error: expected ',' at the end of the line
; RUN: ! echo 'main: v_add_f64 v[1:2], v[2:3], v[2:3]' | mcc-sim -
; CHECK: ^-:1: error: the tuple v\[1:2\] is misaligned
; RUN: ! echo 'main: s_add_u32 s0, v0, 1' | mcc-sim -
; CHECK: ^-:1: error: operand 2 cannot be a vector register
; RUN: ! echo 'main: s_branch nowhere' | mcc-sim -
; CHECK: ^-:1: error: undefined symbol 'nowhere'
; RUN: ! mcc-sim %s %s
; CHECK: 'add' is also defined in

	.amdgcn_target "amdgcn-amd-amdhsa--gfx950"
	.globl add
add:
	s_load_dwordx2 s[4:5], s[0:1], 8
	s_load_dword s3, s[0:1], 0
	s_nop 0
	s_load_dword s0, s[0:1], 28
	s_waitcnt lgkmcnt(0)
	s_and_b32 s0, s0, 0xffff
	s_mul_i32 s0, s0, s2
	v_add_lshl_u32 v0, s0, v0, 2
	global_load_dword v1, v0, s[4:5]
	s_waitcnt vmcnt(0)
	v_add_u32 v1, s3, v1
	global_store_dword v0, v1, s[4:5]
	s_endpgm

	.section .rodata
	.p2align 6
	.amdhsa_kernel add
		.amdhsa_kernarg_size 272
		.amdhsa_group_segment_fixed_size 16
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_next_free_vgpr 2
		.amdhsa_next_free_sgpr 6
		.amdhsa_accum_offset 4
		.amdhsa_float_denorm_mode_32 3
	.end_amdhsa_kernel
