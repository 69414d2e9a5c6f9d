mcc_library(mcc_preprocess FOLDERS preprocess LINKS mcc_support)
mcc_library(mcc_language FOLDERS parse sema lower LINKS mcc_preprocess mcc_midend)

configure_file(driver/build_facts.h.in driver/build_facts.h)
mcc_library(mcc_report FOLDERS report LINKS mcc_midend)
mcc_library(mcc_driver FOLDERS driver LINKS mcc_language mcc_report mcc_prove mcc_targets)
add_executable(mcc driver/main.c)
target_link_libraries(mcc PRIVATE mcc_driver)

# Loading shared libraries would be a large part of compiling a small file. Sanitizers cannot do without them.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT CMAKE_C_FLAGS MATCHES sanitize)
    include(CheckLinkerFlag)
    check_linker_flag(C -static MCC_LINKS_STATICALLY)
    target_link_options(mcc PRIVATE $<$<BOOL:${MCC_LINKS_STATICALLY}>:-static>)
endif()

add_executable(mcc-prove driver/prove_main.c)
target_include_directories(mcc-prove PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(mcc-prove PRIVATE mcc_prove mcc_targets)
# It refuses a built-in file that is newer than itself, so it must be linked again even when only a comment changed.
file(GLOB_RECURSE rule_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/midend/*.rules ${PROJECT_SOURCE_DIR}/targets/*.rules)
set_target_properties(mcc-prove PROPERTIES LINK_DEPENDS "${rule_files}")
