mcc_expect_tests(data/code/*.c data/code/*.ll)

file(GLOB programs CONFIGURE_DEPENDS data/programs/*.c)
foreach(program ${programs})
    get_filename_component(name ${program} NAME_WE)
    foreach(processor x86-64 x86-64-v3)
        mcc_test(x86_64/${name}/${processor} sh ${PROJECT_SOURCE_DIR}/tests/programs/run.sh ${program} ${processor})
    endforeach()
endforeach()
