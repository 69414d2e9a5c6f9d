mcc_compile_rules(amdgpu .)
mcc_library(mcc_amdgpu FOLDERS . lower waves translate finish SOURCES ${amdgpu_RULE_SOURCES} LINKS mcc_backend)
target_include_directories(mcc_amdgpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/..)
