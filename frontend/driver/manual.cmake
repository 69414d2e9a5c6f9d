# Makes the manual page PAGE from what PROGRAM --help prints, so that the two cannot disagree.
get_filename_component(name ${PROGRAM} NAME)
set(summary_mcc "compile C for x86-64 and AMDGPU")
set(summary_mcc-sim "run AMDGPU assembly without a GPU")
set(summary_mcc-prove "check the rewrite rules of mcc")

execute_process(COMMAND ${PROGRAM} --help OUTPUT_VARIABLE help ERROR_VARIABLE help)
string(REPLACE "\\" "\\e" help "${help}")
string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" help "${help}")
string(REGEX REPLACE "^[Uu]sage: *([^\n]*)\n+" ".SH SYNOPSIS\n\\1\n.SH DESCRIPTION\n" help "${help}")
string(REGEX REPLACE "\n\n([A-Z][^\n]*):\n" "\n.SS \\1\n" help "${help}")
string(REGEX REPLACE "\n  (-[^ \n]*( [^ \n]+)*)(  +|\n +)" "\n.TP\n.B \\1\n" help "${help}")
string(REPLACE "-" "\\-" help "${help}")
string(TOUPPER ${name} title)
file(WRITE ${PAGE} ".TH ${title} 1 \"\" \"mcc ${VERSION}\"\n.SH NAME\n${name} \\- ${summary_${name}}\n${help}"
                   ".SH SEE ALSO\nThe pages in share/doc/mcc.\n")
