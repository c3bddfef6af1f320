le1_library(le1_compiler DIRS . front lower ir opt group back LINK le1_machine LLVM::C)
include(runtime/runtime.cmake)
