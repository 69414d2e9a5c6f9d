mcc_library(mcc_support FOLDERS support LINKS m)
mcc_library(mcc_rules FOLDERS rules LINKS mcc_support)
add_executable(mcc-rulegen rules/main.c)
target_link_libraries(mcc-rulegen PRIVATE mcc_rules)

# Compiles the generic rules together with the *.rules under `folder`, those with "operations" in their path first.
# Beside the current binary folder's `folder` appear opcodes.h, attributes.inc and rules.c, which defines NAME_rules
# and NAME_operations. Sets NAME_RULE_SOURCES, for mcc_library's SOURCES.
function(mcc_compile_rules name folder)
    set(midend ${PROJECT_SOURCE_DIR}/midend)
    file(GLOB generic CONFIGURE_DEPENDS ${midend}/combine/*.rules)
    file(GLOB_RECURSE own CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${folder}/*.rules)
    set(operations ${own})
    list(FILTER operations INCLUDE REGEX "operations")
    list(TRANSFORM generic REPLACE "^.*/" "midend/combine/")
    set(inputs midend/ir/operations.rules midend/rules/vocabulary.rules ${operations} ${own} ${generic})
    list(REMOVE_DUPLICATES inputs)
    list(TRANSFORM inputs PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE dependencies)
    set(outputs opcodes.h rules.c attributes.inc)
    list(TRANSFORM outputs PREPEND ${CMAKE_CURRENT_BINARY_DIR}/${folder}/)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
    add_custom_command(OUTPUT ${outputs} COMMAND mcc-rulegen ${name} ${outputs} ${inputs}
        DEPENDS mcc-rulegen ${dependencies} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        COMMENT "Compiling the ${name} rules")
    set(${name}_RULE_SOURCES ${outputs} PARENT_SCOPE)
endfunction()

mcc_compile_rules(generic ir)
mcc_library(mcc_midend FOLDERS ir analysis combine search passes SOURCES ${generic_RULE_SOURCES} LINKS mcc_rules)

find_package(Threads REQUIRED)
mcc_library(mcc_prove FOLDERS prove LINKS mcc_rules Threads::Threads)
