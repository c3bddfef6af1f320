find_program(LE1_OCLGRIND oclgrind REQUIRED)
find_file(LE1_POCL pocl.icd PATHS /etc/OpenCL/vendors REQUIRED)
le1_tests(LINK PkgConfig::GLIB)
target_compile_definitions(benchmarks_test_settings INTERFACE
  LE1_OCLGRIND="${LE1_OCLGRIND}" LE1_POCL="${LE1_POCL}")
add_dependencies(benchmarks_judges benchmarks)
