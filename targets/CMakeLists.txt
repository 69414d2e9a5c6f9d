# A target is a folder NAME that builds the library mcc_NAME, which defines `const Target NAME_target`. The first one
# is the default.
set(targets x86_64 amdgpu)

mcc_library(mcc_targets FOLDERS . LINKS mcc_backend)
foreach(target ${targets})
    add_subdirectory(${target})
    target_include_directories(mcc_${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(mcc_targets PUBLIC mcc_${target})
    string(APPEND registered "TARGET(${target}) ")
endforeach()
target_compile_definitions(mcc_targets PRIVATE "MCC_TARGETS=${registered}")
