mcc_library(mcc_x86_64 FOLDERS . LINKS mcc_backend)
