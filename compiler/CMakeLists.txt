le1_library(le1_compiler DIRS . front custom lower ir opt dsp group back LINK le1_machine LLVM::C)
include(runtime/runtime.cmake)
target_compile_definitions(le1_compiler PRIVATE LE1_CLANG="${LE1_CLANG}" LE1_LIBCLC="${LE1_LIBCLC}")
