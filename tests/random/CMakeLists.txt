le1_tests(LINK le1_workload PkgConfig::OPENCL)

# For scripts/random-kernels.
add_executable(compare_kernels tool/main.c)
target_link_libraries(compare_kernels PRIVATE random_test_support)
