# The checks that scripts/test adds to the tests, with `ctest -C checked`. As tests they share
# CTest's cores and its summary. A cost starts the long ones first.
function(le1_check name cost script)
  add_test(NAME ${name} CONFIGURATIONS checked COMMAND ${PROJECT_SOURCE_DIR}/scripts/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES COST ${cost} SKIP_RETURN_CODE 77)
endfunction()

le1_check(conformance 100 conformance -j 1 sample)
le1_check(layers 0 check-layers)
foreach(check format shell mypy ruff)
  le1_check(${check} 0 check ${check})
endforeach()
foreach(folder ${LE1_FOLDERS} examples tests)
  le1_check(tidy_${folder} 50 check tidy ${folder}/)
endforeach()
