mcc_library(mcc_preprocess FOLDERS preprocess LINKS mcc_support)

configure_file(driver/build_facts.h.in driver/build_facts.h)
mcc_library(mcc_driver FOLDERS driver LINKS mcc_preprocess)
add_executable(mcc driver/main.c)
target_link_libraries(mcc PRIVATE mcc_driver)
