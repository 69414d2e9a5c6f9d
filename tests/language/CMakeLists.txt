file(GLOB programs CONFIGURE_DEPENDS data/programs/*.c)
foreach(program ${programs})
    get_filename_component(name ${program} NAME_WE)
    mcc_test(language/programs/${name} sh ${CMAKE_CURRENT_SOURCE_DIR}/run_program.sh ${program})
endforeach()

file(GLOB faults CONFIGURE_DEPENDS data/faults/*.c)
foreach(fault ${faults})
    get_filename_component(name ${fault} NAME_WE)
    mcc_test(language/faults/${name} sh ${CMAKE_CURRENT_SOURCE_DIR}/diagnose.sh ${fault})
endforeach()

mcc_expect_tests(data/output/*.c)
mcc_test(language/limits sh ${CMAKE_CURRENT_SOURCE_DIR}/limits.sh)
mcc_test(language/bootstrap sh ${CMAKE_CURRENT_SOURCE_DIR}/bootstrap.sh)
mcc_test(language/deferred-intrinsics sh ${CMAKE_CURRENT_SOURCE_DIR}/deferred_intrinsics.sh)

mcc_test_program(generate-calls generate_calls.c)
mcc_test(language/cross-abi sh ${CMAKE_CURRENT_SOURCE_DIR}/cross_abi.sh $<TARGET_FILE:generate-calls> 1 3)
