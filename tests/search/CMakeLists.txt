mcc_unit_test(circuits rule_samples)
mcc_unit_test(searches rule_samples)
