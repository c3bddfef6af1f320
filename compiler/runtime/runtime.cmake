# Compiles builtins/ and helpers/ to a module of bitcode each, and embeds both in le1_compiler.
set(runtime ${CMAKE_CURRENT_LIST_DIR})
set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/runtime)
file(GLOB runtime_headers CONFIGURE_DEPENDS ${runtime}/*.h ${runtime}/*/*.h)
# With the quicker built-in declarations, defining one overload would hide all the others.
set(LE1_RUNTIME_FLAGS -cl-std=CL1.2 -cl-no-stdinc -include opencl-c.h
    -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops
    -ffp-contract=off -fno-strict-aliasing -Wall -Wextra -Wno-bitwise-instead-of-logical -Werror
    -mllvm -instcombine-code-sinking=0 -I${PROJECT_SOURCE_DIR}
    CACHE INTERNAL "How Clang compiles the device's runtime")

foreach(module builtins helpers)
  file(MAKE_DIRECTORY ${bitcode}/${module})
  file(GLOB sources CONFIGURE_DEPENDS ${runtime}/${module}/*.cl)
  set(parts)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    set(part ${bitcode}/${module}/${name}.bc)
    add_custom_command(OUTPUT ${part}
      COMMAND ${LE1_CLANG} -target nvptx-- ${LE1_RUNTIME_FLAGS} -emit-llvm -c ${source} -o ${part}
      DEPENDS ${source} ${runtime_headers} ${PROJECT_SOURCE_DIR}/machine/abi.h VERBATIM)
    list(APPEND parts ${part})
  endforeach()
  add_custom_command(OUTPUT ${bitcode}/${module}.bc
    COMMAND ${llvm_bindir}/llvm-link ${parts} -o ${bitcode}/${module}.bc
    DEPENDS ${parts} VERBATIM)
endforeach()

target_sources(le1_compiler PRIVATE ${runtime}/runtime.c)
set_source_files_properties(${runtime}/runtime.c PROPERTIES
  COMPILE_DEFINITIONS LE1_BITCODE_DIR="${bitcode}"
  OBJECT_DEPENDS "${bitcode}/builtins.bc;${bitcode}/helpers.bc")
