# Installing and packaging. The tree is relocatable: mcc looks for lib/mcc beside the folder that it runs from.
foreach(program mcc mcc-sim mcc-prove)
    if(TARGET ${program})
        set(page ${PROJECT_BINARY_DIR}/${program}.1)
        add_custom_command(OUTPUT ${page} DEPENDS ${program} ${CMAKE_CURRENT_LIST_DIR}/manual.cmake VERBATIM
            COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${program}> -DVERSION=${PROJECT_VERSION} -DPAGE=${page}
                    -P ${CMAKE_CURRENT_LIST_DIR}/manual.cmake)
        add_custom_target(${program}-manual ALL DEPENDS ${page})
        install(TARGETS ${program} DESTINATION bin)
        install(FILES ${page} DESTINATION share/man/man1)
    endif()
endforeach()
install(DIRECTORY runtime/ DESTINATION lib/mcc PATTERN simulator EXCLUDE PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY docs/ DESTINATION share/doc/mcc)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The mcc project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, libc6-dev, libgcc-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm, lld")
include(CPack)
