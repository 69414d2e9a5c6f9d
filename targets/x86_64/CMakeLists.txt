mcc_compile_rules(x86 .)
mcc_library(mcc_x86_64 FOLDERS . vector SOURCES ${x86_RULE_SOURCES} LINKS mcc_backend)
target_include_directories(mcc_x86_64 PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/..)
