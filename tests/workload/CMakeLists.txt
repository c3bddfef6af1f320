le1_tests(LINK le1_dse)

add_executable(workload_host host/host.c)
add_executable(example_blur ${PROJECT_SOURCE_DIR}/examples/blur.c)
foreach(program workload_host example_blur)
  target_link_libraries(${program} PRIVATE PkgConfig::OPENCL)
endforeach()
add_dependencies(workload_test_support workload_host example_blur le1_opencl benchmarks le1-dse)
