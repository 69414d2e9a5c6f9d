mcc_library(mcc_support FOLDERS support LINKS m)
