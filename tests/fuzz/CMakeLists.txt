le1_tests(LINK le1_workload)
# Only these files of the command line, so that the fuzzer need not build the rest.
set(options options.c parse.c sweep_file.c)
list(TRANSFORM options PREPEND ${PROJECT_SOURCE_DIR}/dse/cli/)
target_sources(fuzz_test_support PRIVATE ${options})

# For scripts/fuzz. Other builds compile it too, so that it stays in step with the readers.
add_library(fuzz_entry OBJECT libfuzzer/entry.c)
target_link_libraries(fuzz_entry PUBLIC fuzz_test_support)
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
