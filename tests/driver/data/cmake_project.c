// CMake identifies mcc, learns its pointer size and library folders, and builds a library and a program with it.
// REQUIRES: cmake
// REQUIRES: make
// RUN: cd %t && cp %s main.c && echo 'int answer(void) { return 42; }' > part.c && sed -n 's|^// CMAKE: ||p' %s > CMakeLists.txt
// CMAKE: cmake_minimum_required(VERSION 3.20)
// CMAKE: project(example C)
// CMAKE: set(CMAKE_C_STANDARD 11)
// CMAKE: find_library(MATH m REQUIRED)
// CMAKE: add_library(part SHARED part.c)
// CMAKE: add_executable(main main.c)
// CMAKE: target_compile_definitions(main PRIVATE POINTER_SIZE=${CMAKE_SIZEOF_VOID_P})
// CMAKE: target_link_libraries(main part ${MATH})
// RUN: cd %t && CFLAGS= cmake -S . -B build -G 'Unix Makefiles' -DCMAKE_C_COMPILER=mcc -DCMAKE_BUILD_TYPE=Release
// RUN: cd %t && cmake --build build && build/main
// CHECK: ^42 8$
#include <stdio.h>

int answer(void);

int main(void) { printf("%d %d\n", answer(), POINTER_SIZE); }
