# One program for each row of benchmarks.def, with its name and kernel text built in.
add_library(le1_harness STATIC harness.c)
target_link_libraries(le1_harness PUBLIC PkgConfig::OPENCL m)
add_custom_target(benchmarks)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS benchmarks.def)
file(STRINGS benchmarks.def names REGEX "^BENCHMARK")
list(TRANSFORM names REPLACE "^BENCHMARK\\(([a-z0-9_]+),.*" "\\1")

foreach(name ${names})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}/${name}.cl)
  file(READ ${name}/${name}.cl text HEX)
  string(REGEX REPLACE ".." "'\\\\x\\0'," text ${text})
  file(CONFIGURE OUTPUT embedded/${name}.c CONTENT
       "const char benchmark_name[] = \"${name}\";\nconst char benchmark_source[] = {${text}0};\n")
  add_executable(benchmark_${name} ${name}/${name}.c ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.c)
  set_target_properties(benchmark_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(benchmark_${name} PRIVATE le1_harness)
  add_dependencies(benchmarks benchmark_${name})
  install(TARGETS benchmark_${name} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/le1-dse/benchmarks)
endforeach()
