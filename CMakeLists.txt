cmake_minimum_required(VERSION 3.20)
project(mcc VERSION 0.1.0 DESCRIPTION "A small C compiler built around one retargetable DAG combiner" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions stay on: a broken invariant must stop the compiler, not reach the user's code.
string(REPLACE "-O3 -DNDEBUG" "-O2" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_definitions(_GNU_SOURCE)
# Constant folding must round each operation as the target would.
add_compile_options(-Wall -Wextra -ffp-contract=off)
# The instruction tables give their first fields by place and leave the rest zero, which only clang warns of.
add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-missing-field-initializers>)

# Adds a library made of the C files in the given folders. Its headers are named from the current folder
# ("ir/ir.h"), and only those who link it can see them, which keeps the dependencies running one way.
function(mcc_library name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "FOLDERS;SOURCES;LINKS")
    list(TRANSFORM ARG_FOLDERS APPEND "/*.c")
    file(GLOB sources CONFIGURE_DEPENDS ${ARG_FOLDERS})
    list(FILTER sources EXCLUDE REGEX "main\\.c$")
    add_library(${name} STATIC ${sources} ${ARG_SOURCES})
    target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PUBLIC ${ARG_LINKS})
endfunction()

enable_testing()
foreach(folder midend backend targets frontend runtime tests)
    add_subdirectory(${folder})
endforeach()
include(frontend/driver/install.cmake)
