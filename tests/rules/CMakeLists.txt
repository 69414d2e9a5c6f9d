add_library(rule_samples STATIC samples.c)
target_link_libraries(rule_samples PUBLIC mcc_targets)

mcc_unit_test(firing rule_samples)
mcc_unit_test(fixed_point rule_samples)
add_executable(fold-claims fold_claims.c)
target_link_libraries(fold-claims PRIVATE rule_samples)
set_target_properties(fold-claims PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
mcc_expect_tests(data/*.c data/*.ll data/*.rules)
