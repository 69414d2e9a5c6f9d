mcc_library(mcc_preprocess FOLDERS preprocess LINKS mcc_support)
