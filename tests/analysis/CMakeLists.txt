le1_tests(LINK le1_dse)
add_dependencies(analysis_test_support le1-dse le1_opencl)
