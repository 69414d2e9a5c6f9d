mcc_library(mcc_simulator FOLDERS simulator LINKS mcc_support m)
add_executable(mcc-sim simulator/main.c)
target_link_libraries(mcc-sim PRIVATE mcc_simulator)
