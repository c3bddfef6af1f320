# The helpers' sources, compiled for the host, so that they can be tried on many more values.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/compiler/runtime/helpers/*.cl)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/compiler/runtime/*.h)
set(objects)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_custom_command(OUTPUT ${name}.o
    COMMAND ${LE1_CLANG} ${LE1_RUNTIME_FLAGS} -fPIC -c ${source} -o ${name}.o
    DEPENDS ${source} ${headers} VERBATIM)
  list(APPEND objects ${name}.o)
endforeach()

le1_tests(LINK le1_workload m)
target_sources(runtime_helpers PRIVATE ${objects})

add_test(NAME runtime_resolves
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/resolves ${LE1_CLANG} ${llvm_bindir}/llvm-nm
          ${PROJECT_BINARY_DIR}/compiler/runtime/builtins.bc ${LE1_LIBCLC})
