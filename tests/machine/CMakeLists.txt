find_program(LE1_TBLGEN llvm-tblgen-19 REQUIRED)
find_program(LE1_JQ jq REQUIRED)
le1_tests(LINK le1_machine)
target_compile_definitions(machine_test_settings INTERFACE
  LE1_TBLGEN="${LE1_TBLGEN}" LE1_JQ="${LE1_JQ}" LE1_LLVM_INCLUDES="${llvm_includedir}")

# The check of the folders' direction must see a wrong include.
set(tree ${CMAKE_CURRENT_BINARY_DIR}/wrong_direction)
file(WRITE ${tree}/driver/workload/a.c "#include \"machine/a.h\"\n#include \"driver/api/a.h\"\n")
add_test(NAME layers_can_fail COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-layers ${tree})
set_tests_properties(layers_can_fail PROPERTIES
  PASS_REGULAR_EXPRESSION "a.c:2: driver/workload may not include driver/api/a.h"
  FAIL_REGULAR_EXPRESSION "a.c:1")
