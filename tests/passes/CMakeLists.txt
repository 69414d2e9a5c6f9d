mcc_expect_tests(data/*.c)

add_executable(generate-loops generate.c)
set_target_properties(generate-loops PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(generate-loops PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(generate-loops PRIVATE mcc_support)

set(differential sh ${CMAKE_CURRENT_SOURCE_DIR}/differential.sh ${CMAKE_C_COMPILER})
mcc_test(passes/generated ${differential} $<TARGET_FILE:generate-loops> 1 4)
mcc_test(passes/generated-native ${differential} $<TARGET_FILE:generate-loops> 5 8 -march=native)
mcc_test(passes/csmith ${differential} csmith 1 8)
