le1_tests(LINK sweep_test_support)
target_compile_definitions(install_test_settings INTERFACE LE1_CMAKE="${CMAKE_COMMAND}")
add_dependencies(install_prefix man_page example_blur)
