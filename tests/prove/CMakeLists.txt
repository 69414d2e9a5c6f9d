mcc_unit_test(encodings mcc_prove mcc_targets)
mcc_unit_test(examples mcc_prove mcc_targets)
mcc_unit_test(expansion mcc_prove analysis_graphs)
mcc_unit_test(mutants mcc_prove mcc_targets)
mcc_expect_tests(data/*.rules)

mcc_test(prove/every-rule-tested mcc-prove --no-solver)
mcc_test(prove/every-rule-proved sh ${CMAKE_CURRENT_SOURCE_DIR}/prove_every_rule.sh)
set_tests_properties(prove/every-rule-proved PROPERTIES TIMEOUT 1500 COST 1000)
