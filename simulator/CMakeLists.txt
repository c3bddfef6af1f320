le1_library(le1_simulator DIRS . fast timing LINK le1_machine LLVM::C PkgConfig::XXHASH PkgConfig::ZSTD)
# The loops over traces are written to be vectorised.
target_compile_options(le1_simulator PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
