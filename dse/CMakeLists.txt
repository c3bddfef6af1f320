# Results are keyed by a digest of all that decides them. Files of machine/ count unless listed here.
file(GLOB_RECURSE tool_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/compiler/*
     ${PROJECT_SOURCE_DIR}/simulator/* ${PROJECT_SOURCE_DIR}/driver/workload/*
     ${PROJECT_SOURCE_DIR}/machine/*)
list(FILTER tool_files INCLUDE REGEX "\\.(c|h|cl|def|inc|ll|cmake|ini)$")
set(silicon_files ${tool_files})
list(FILTER silicon_files INCLUDE REGEX "/machine/silicon/[^/]*$")
list(FILTER tool_files EXCLUDE REGEX
     "/machine/(silicon/.*|(error|ini|model|space|tablegen|text|xml)[^/]*)$")
# The primitives' delays decide the latencies of custom operations.
set(latency_files ${silicon_files})
list(FILTER latency_files INCLUDE REGEX "/(custom\\.c|coefficients\\.h|synthesised\\.h)$")
list(APPEND tool_files ${latency_files})
set(digests ${CMAKE_CURRENT_BINARY_DIR}/digests.c)
add_custom_command(OUTPUT ${digests}
  COMMAND ${CMAKE_COMMAND} -DOUT=${digests} "-Dsources_files=${tool_files}"
          "-Dsilicon_files=${silicon_files}" -P ${CMAKE_CURRENT_SOURCE_DIR}/store/digests.cmake
  DEPENDS ${tool_files} ${silicon_files} store/digests.cmake
  COMMENT "Digesting the sources that decide results" VERBATIM)

# Once installed, le1.icd and benchmarks/ lie in this folder.
file(RELATIVE_PATH support_dir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/le1-dse)

le1_library(le1_dse DIRS store sweep search analysis report profile
            LINK le1_workload PkgConfig::SQLITE ${LE1_CSV_LIBRARY})
target_sources(le1_dse PRIVATE ${digests})
target_compile_definitions(le1_dse PUBLIC LE1_VERSION="${PROJECT_VERSION}"
                           PRIVATE LE1_SUPPORT_DIR="${support_dir}")

le1_library(le1_cli DIRS cli LINK le1_dse)
add_executable(le1-dse cli/main.c)
target_link_libraries(le1-dse PRIVATE le1_cli)
set_target_properties(le1-dse PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
