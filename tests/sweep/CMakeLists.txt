le1_tests(LINK PkgConfig::GLIB)
add_dependencies(sweep_test_support le1-dse le1_opencl benchmarks)

add_test(NAME sweep_kills COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-kills 10 1
         --bench bitonic,bfs --size bitonic=512,bfs=256 --contexts 1,4)
set_tests_properties(sweep_kills PROPERTIES ENVIRONMENT LE1_DSE=$<TARGET_FILE:le1-dse>)
