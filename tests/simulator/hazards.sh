#!/bin/sh
# Each row gives a number of wait states and two instructions. The pair must run with that many between them, and
# must be stopped as a hazard with one fewer.
failures=0

run() {
    {
        echo 'main: s_mov_b64 s[0:1], 0'
        echo 's_mov_b64 vcc, 0'
        echo 's_mov_b32 m0, 0'
        for register in $(seq 0 15); do echo "v_mov_b32 v$register, 0"; done
        printf 's_nop 7\n%s\n' "$2"
        test "$1" -eq 0 || echo "s_nop $(($1 - 1))"
        printf '%s\ns_waitcnt 0\ns_nop 15\nv_mov_b32 v0, 0\ns_setpc_b64 s[30:31]\n' "$3"
    } | "$MCC_BUILD/mcc-sim" --lanes 64 - 2>&1
}

while IFS='|' read -r waits first second; do
    if ! run "$waits" "$first" "$second"; then
        echo "refused with $waits wait states: $first;$second"
        failures=$((failures + 1))
    fi
    if [ "$waits" -gt 0 ] && ! run $((waits - 1)) "$first" "$second" | grep -q 'lane 0: hazard'; then
        echo "not stopped with $((waits - 1)) wait states: $first;$second"
        failures=$((failures + 1))
    fi
done << 'ROWS'
0| v_add_u32 v1, v0, v0 | v_add_u32 v2, v1, v1
0| v_cmp_eq_u32 vcc, v0, v1 | s_mov_b64 s[0:1], vcc
0| v_add_co_u32 v1, vcc, v0, v0 | v_addc_co_u32 v2, vcc, v0, v0, vcc
2| v_cmp_eq_u32 vcc, v0, v1 | v_cndmask_b32 v2, v0, v1, vcc
2| v_readfirstlane_b32 s0, v0 | v_add_u32 v1, s0, v1
4| v_readfirstlane_b32 s0, v0 | v_readlane_b32 s1, v1, s0
4| v_cmp_eq_u32 vcc, v0, v1 | v_div_fmas_f32 v2, v0, v0, v0
5| v_readfirstlane_b32 s0, v0 | scratch_load_dword v1, off, s0
2| v_cmpx_eq_u32 vcc, v0, v1 | v_mov_b32 v2, exec_lo
4| v_cmpx_eq_u32 vcc, v0, v1 | v_readfirstlane_b32 s0, v2
5| v_cmpx_eq_u32 vcc, v0, v1 | v_mov_b32_dpp v2, v3 row_shl:1
1| v_mov_b32 v1, 0 | v_readfirstlane_b32 s0, v1
2| v_mov_b32 v1, 0 | v_mov_b32_dpp v2, v1 row_shl:1
2| v_mov_b32 v1, 0 | v_permlane32_swap_b32 v2, v1
2| v_mov_b32 v1, 0 | v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], 0
1| v_rcp_f32 v1, v0 | v_add_f32 v2, v1, v1
0| v_rcp_f32 v1, v0 | v_sqrt_f32 v2, v1
1| v_mov_b32_sdwa v1, v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD | v_mov_b32 v2, v1
1| v_fma_f16 v1, v0, v0, v0 op_sel:[0,0,0,1] | v_mov_b32 v2, v1
2| scratch_store_dwordx4 off, v[4:7], s0 | v_mov_b32 v5, 0
0| scratch_store_dwordx2 off, v[4:5], s0 | v_mov_b32 v5, 0
3| v_dot4_u32_u8 v1, v0, v0, v0 | v_mov_b32 v2, v1
0| v_dot4_u32_u8 v1, v0, v0, v0 | v_dot4_u32_u8 v1, v0, v0, v1
8| v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], 0 | v_mov_b32 v2, v6
8| v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], 0 | v_mov_b32 v6, 0
8| v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], 0 | scratch_store_dword off, v4, s0
10| v_mfma_f32_16x16x4_f32 v[4:7], v0, v1, 0 | v_mov_b32 v2, v6
0| v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], 0 | v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], v[4:7]
6| v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], 0 | v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], v[6:9]
3| v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], v[8:11] | v_mov_b32 v9, 0
1| s_mov_b32 m0, 0 | s_movrels_b32 s2, s0
1| scratch_load_dword v1, off, s0 | scratch_store_dword off, v2, s0
1| scratch_load_dword v1, v2, off | scratch_load_dword v2, off, s0
0| scratch_load_dword v1, v2, off | scratch_load_dword v3, v2, off
0| scratch_store_dword off, v2, s0 | scratch_load_dword v1, off, s0
1| s_load_dword s0, s[4:5], 0 | s_load_dword s4, s[8:9], 0
ROWS
test "$failures" -eq 0
