mcc_library(mcc_backend FOLDERS legalise codegen machine allocate LINKS mcc_midend)
