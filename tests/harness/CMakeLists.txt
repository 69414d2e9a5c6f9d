add_executable(expect expect.c)
set_target_properties(expect PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(expect PRIVATE mcc_support)
mcc_test(harness/mismatches sh ${CMAKE_CURRENT_SOURCE_DIR}/mismatches.sh $<TARGET_FILE:expect>)
