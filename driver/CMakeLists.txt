le1_library(le1_workload DIRS workload LINK le1_compiler le1_simulator PkgConfig::ZSTD
            PkgConfig::XXHASH)
add_subdirectory(api)
