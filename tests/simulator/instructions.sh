#!/bin/sh
# Corners of single instructions that C does not reach, with results worked out from the instruction-set manual.
# A row gives v1, v2 and v3 (also in s1, s2 and s3), the expected v4, and instructions parted by semicolons.
# v4 starts as 0xaaaabbbb.
failures=0
while read -r first second third expected instructions; do
    {
        printf 'main: s_mov_b32 s1, %s\ns_mov_b32 s2, %s\ns_mov_b32 s3, %s\n' "$first" "$second" "$third"
        printf 'v_mov_b32 v%s\n' '1, s1' '2, s2' '3, s3' '4, 0xaaaabbbb'
        echo "$instructions" | sed 's/;/\ns_nop 4\n/g'
        printf 's_nop 4\nv_mov_b32 v5, v4\nv_mov_b32 v0, 0\ns_setpc_b64 s[30:31]\n'
    } | "$MCC_BUILD/mcc-sim" --trace - 2>&1 | grep -q "v5=$expected\$" || {
        echo "$instructions does not give $expected for $first, $second and $third"
        failures=$((failures + 1))
    }
done << 'ROWS'
0x7fc00000 1.0        0          3f800000 v_min_f32 v4, v1, v2
0x7f800001 1.0        0          7fc00001 v_min_f32 v4, v1, v2
0          0x80000000 0          80000000 v_min_f32 v4, v1, v2
0x80000000 0          0          00000000 v_max_f32 v4, v1, v2
4.0        1.0        2.0        40000000 v_med3_f32 v4, v1, v2, v3
4.0        0x7fc00000 2.0        40000000 v_med3_f32 v4, v1, v2, v3
0x7f800001 1.0        2.0        40000000 v_med3_f32 v4, v1, v2, v3
1.0        2.0        0x7f800001 7fc00001 v_med3_f32 v4, v1, v2, v3
1.0        0x7fc00000 2.0        7fc00000 v_minimum3_f32 v4, v1, v2, v3
0x7fc00000 0          0          00000000 v_max_f32_e64 v4, v1, v1 clamp
-4.0       0          0          3f800000 v_add_f32_e64 v4, |v1|, -v2 clamp
0x7f800001 1          0          00000001 v_cmp_class_f32 vcc, v1, v2; v_mov_b32 v4, vcc_lo
0x80000001 0x10       0          00000001 v_cmp_class_f32 vcc, v1, v2; v_mov_b32 v4, vcc_lo
0x80000001 0x3ef      0          00000000 v_cmp_class_f32 vcc, v1, v2; v_mov_b32 v4, vcc_lo
0x3f803fff 0xc8000000 0          fbff3c01 v_cvt_pkrtz_f16_f32 v4, v1, v2
0x3f803fff 0xc8000000 0          fc003c02 v_cvt_pk_f16_f32 v4, v1, v2
-2.0       0.5        0          40008001 v_cvt_pknorm_i16_f32 v4, v1, v2
-2.0       2.0        0          ffff0000 v_cvt_pknorm_u16_f32 v4, v1, v2
-70000     70000      0          7fff8000 v_cvt_pk_i16_i32 v4, v1, v2
-1         7          0          0007ffff v_cvt_pk_u16_u32 v4, v1, v2
0x7f000000 0          0          7fffffff v_cvt_i32_f32 v4, v1
0x7fc00000 0          0          00000000 v_cvt_i32_f32 v4, v1
-1.0       0          0          00000000 v_cvt_u32_f32 v4, v1
0x00000001 0          0          7f800000 v_rcp_f32 v4, v1
0x7f000000 0          0          00000000 v_rcp_f32 v4, v1
0x00000001 0          0          ff800000 v_log_f32 v4, v1
0x3e800000 0          0          3f800000 v_sin_f32 v4, v1
0xa0000000 0          0          3f7fffff v_fract_f32 v4, v1
0x7f800000 0          0          00000000 v_frexp_exp_i32_f32 v4, v1
0x80000000 28         8          fffffff8 v_bfe_i32 v4, v1, v2, v3
-1         0          32         00000000 v_bfe_u32 v4, v1, v2, v3
0x12345678 0x00200004 0          01234567 s_bfe_u32 s4, s1, s2; v_mov_b32 v4, s4
0x11223344 0x55668877 0x0d0c0804 ff00ff44 v_perm_b32 v4, v1, v2, v3
0x11223344 0x55667788 5          44556677 v_alignbyte_b32 v4, v1, v2, v3
0xf0       0xcc       0xaa       000000d8 v_bitop3_b32 v4, v1, v2, v3 bitop3:0xd8
0          0          0          ffffffff v_ffbh_u32 v4, v1
0xffff0fff 0          0          00000010 v_ffbh_i32 v4, v1
0x00800000 0x7f000002 0          ff000000 v_mul_i32_i24 v4, v1, v2
-2         5          0          ffffffff v_add_u32_e64 v4, v1, v2 clamp
0x80000001 5          0          80000000 v_sub_i32 v4, v1, v2 clamp
0x7fffffff 1          0          00000001 s_add_i32 s4, s1, s2; s_cselect_b32 s4, 1, 0; v_mov_b32 v4, s4
0x7fffffff 1          0          00000000 s_add_u32 s4, s1, s2; s_cselect_b32 s4, 1, 0; v_mov_b32 v4, s4
0x1ffff    2          0          00000001 v_add_u16 v4, v1, v2
3          4          5          aaaa0011 v_mad_u16 v4, v1, v2, v3
0x30000    4          5          0011bbbb v_mad_u16 v4, v1, v2, v3 op_sel:[1,0,0,1]
0x00050003 0x00200010 0          00150023 v_pk_add_u16 v4, v1, v2 op_sel:[0,1] op_sel_hi:[1,0]
0x40003c00 0          0          40000000 v_pk_add_f16 v4, v1, 0 neg_lo:[1,0] clamp; v_pk_mul_f16 v4, v4, 2.0 op_sel_hi:[1,0]
0x40003c00 4.0        1.0        4880bbbb v_fma_mixhi_f16 v4, v1, v2, v3 op_sel:[1,0,0] op_sel_hi:[1,0,0]
0x0000fe00 1          0          aaffbbbb v_add_u32_sdwa v4, sext(v1), v2 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1
0x80       0          0          ffff8000 v_mov_b32_sdwa v4, v1 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT
0x01ff0203 0x01020304 10         0000001b v_dot4_i32_i8 v4, v1, v2, v3
0          0          0          00000000 s_mov_b64 s[4:5], 0xffffff00; v_mov_b32 v4, s5
0          0          0          ffffffff s_mov_b64 s[4:5], -16; v_mov_b32 v4, s5
ROWS
test "$failures" -eq 0
