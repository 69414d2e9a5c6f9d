add_library(rule_samples STATIC samples.c)
target_link_libraries(rule_samples PUBLIC mcc_targets)

mcc_unit_test(firing rule_samples)
mcc_unit_test(fixed_point rule_samples)
mcc_expect_tests(data/*.ll data/*.rules)
