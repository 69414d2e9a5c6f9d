mcc_unit_test(algorithms rule_samples)
mcc_expect_tests(data/*.c)

file(GLOB families CONFIGURE_DEPENDS data/folds/*.c)
foreach(family ${families})
    get_filename_component(name ${family} NAME_WE)
    mcc_test(idioms/${name} sh ${CMAKE_CURRENT_SOURCE_DIR}/folds.sh ${family})
endforeach()
