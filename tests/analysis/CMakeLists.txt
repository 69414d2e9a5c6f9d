add_library(analysis_graphs STATIC graphs.c)
target_include_directories(analysis_graphs PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(analysis_graphs PUBLIC rule_samples)

mcc_unit_test(transfer analysis_graphs)
mcc_unit_test(rewrites analysis_graphs)
mcc_expect_tests(data/*.c)
