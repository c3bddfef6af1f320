cmake_minimum_required(VERSION 3.22)
project(le1-dse VERSION 0.2.0 LANGUAGES C DESCRIPTION "Design-space explorer for the LE1 VLIW")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Libraries outside the system's folders are found also once installed. Left to itself, CMake ends
# the build's search path with an empty entry, which stands for the working directory.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
if(NOT CMAKE_BUILD_TYPE)
  # Optimised, with assertions: a broken invariant must not become a published number.
  add_compile_options(-O2 -g1)
endif()

option(LE1_WERROR "Treat warnings as errors" OFF)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${LE1_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=300)
include_directories(${PROJECT_SOURCE_DIR})

include(GNUInstallDirs)
include(CTest)
include(cmake/Dependencies.cmake)
if(CMAKE_C_FLAGS MATCHES "-fsanitize=thread")
  include(cmake/ThreadSanitizer.cmake)
endif()

# A static library of every C file below the current folder's DIRS.
function(le1_library name)
  cmake_parse_arguments(ARG "" "" "DIRS;LINK" ${ARGN})
  list(TRANSFORM ARG_DIRS APPEND "/*.c")
  file(GLOB sources CONFIGURE_DEPENDS ${ARG_DIRS})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
endfunction()

set(LE1_FOLDERS machine compiler simulator driver benchmarks dse)
foreach(folder ${LE1_FOLDERS})
  add_subdirectory(${folder})
endforeach()
add_subdirectory(packaging)
if(BUILD_TESTING)
  add_subdirectory(tests)
  include(cmake/Checks.cmake)
endif()
