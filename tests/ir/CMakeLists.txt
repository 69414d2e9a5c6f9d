mcc_expect_tests(data/*.ll)
mcc_unit_test(flow mcc_midend)
mcc_unit_test(floats mcc_support)
mcc_test(ir/refusals sh ${CMAKE_CURRENT_SOURCE_DIR}/refusals.sh)
