# What `cmake --install` installs, beside the benchmarks, and the Debian package of it.
set(support ${CMAKE_INSTALL_LIBEXECDIR}/le1-dse)
set(data ${CMAKE_INSTALL_DATADIR}/le1-dse)

add_custom_command(OUTPUT le1-dse.1
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/man-page $<TARGET_FILE:le1-dse> le1-dse.1
  DEPENDS le1-dse man-page VERBATIM)
add_custom_target(man_page ALL DEPENDS le1-dse.1)

install(TARGETS le1-dse)
install(TARGETS le1_opencl DESTINATION ${support})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/le1-dse.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME le1-dse)
install(DIRECTORY ../sweeps ../examples DESTINATION ${data})
install(DIRECTORY ../docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES copyright ../CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(CODE "set(support [[${support}]])
              set(driver [[$<TARGET_FILE_NAME:le1_opencl>]])")
install(SCRIPT VendorFiles.cmake)

set(CPACK_GENERATOR DEB)
# The project has no address. Whoever publishes a package gives theirs.
set(CPACK_PACKAGE_CONTACT "The le1-dse project" CACHE STRING "The package's Maintainer field")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Compiles OpenCL programs for many configurations of the LE1 multiprocessor,
simulates them cycle by cycle, and compares their time, energy and area.")
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_STRIP_FILES ON)
# The vendor files must name /usr, not the folder where the package is put together.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/DebianFiles.cmake)
# A vendor file that the user has deleted stays deleted after an upgrade.
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/conffiles)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Linked libraries are found by dpkg-shlibdeps. These are run or read instead.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "clang-19, libclc-19, gnuplot-nox | gnuplot-x11 | gnuplot-qt, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, ocl-icd-opencl-dev, sqlite3")
include(CPack)
