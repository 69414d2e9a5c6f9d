mcc_expect_tests(data/*.c data/*.ll)
