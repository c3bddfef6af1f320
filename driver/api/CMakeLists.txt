file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(le1_opencl MODULE ${sources})
target_link_libraries(le1_opencl PRIVATE le1_workload)
target_include_directories(le1_opencl PRIVATE ${OPENCL_INCLUDE_DIRS})
target_compile_definitions(le1_opencl PRIVATE LE1_VERSION="${PROJECT_VERSION}"
  CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)
# -Bsymbolic: the loader has functions with the same names. nodelete: GLib cannot be unloaded.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(le1_opencl PRIVATE LINKER:--version-script=${exports},-Bsymbolic,-z,nodelete)
set_target_properties(le1_opencl PROPERTIES OUTPUT_NAME le1-opencl LINK_DEPENDS ${exports}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/le1.icd CONTENT "$<TARGET_FILE:le1_opencl>\n")
