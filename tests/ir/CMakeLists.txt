mcc_expect_tests(data/*.ll)
mcc_unit_test(flow mcc_midend)
mcc_unit_test(floats mcc_support)
