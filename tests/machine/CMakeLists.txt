find_program(LE1_TBLGEN llvm-tblgen-19 REQUIRED)
find_program(LE1_JQ jq REQUIRED)
le1_tests(LINK le1_machine)
target_compile_definitions(machine_test_settings INTERFACE
  LE1_TBLGEN="${LE1_TBLGEN}" LE1_JQ="${LE1_JQ}" LE1_LLVM_INCLUDES="${llvm_includedir}")
