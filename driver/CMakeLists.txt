le1_library(le1_workload DIRS workload LINK le1_compiler le1_simulator PkgConfig::ZSTD
            PkgConfig::XXHASH)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/api/CMakeLists.txt)
  add_subdirectory(api)
endif()
