mcc_unit_test(timeline mcc_backend)
mcc_unit_test(allocate mcc_targets)
mcc_expect_tests(data/*.c)
