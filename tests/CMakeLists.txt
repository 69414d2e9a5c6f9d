# A test that lacks a program it needs says so and exits with status 77, which ctest reports as skipped.
function(mcc_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT "MCC_BUILD=${PROJECT_BINARY_DIR};MCC_SOURCE=${PROJECT_SOURCE_DIR}")
endfunction()

include_directories(.)

# A program that tests run, built in the current folder.
function(mcc_test_program name)
    add_executable(${name} ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# A test written in C: NAME.c in the current folder, linked with the given libraries.
function(mcc_unit_test name)
    mcc_test_program(test-${name} ${name}.c)
    target_link_libraries(test-${name} PRIVATE ${ARGN})
    get_filename_component(area ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    mcc_test(${area}/${name} test-${name})
endfunction()

# One test for each file that matches the patterns. harness/expect.c explains the RUN and CHECK lines they hold.
function(mcc_expect_tests)
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    foreach(file ${files})
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/tests ${file})
        mcc_test(${name} expect ${file})
    endforeach()
endfunction()

file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area ${areas})
    get_filename_component(folder ${area} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
