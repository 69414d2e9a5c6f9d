mcc_expect_tests(data/*.c)
mcc_unit_test(crash mcc_driver)
