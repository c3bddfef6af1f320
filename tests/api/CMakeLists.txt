le1_tests(LINK PkgConfig::GLIB PkgConfig::OPENCL)
add_dependencies(api_test_support le1_opencl)

# A folder of vendor files that offers both PoCL and this driver.
file(GENERATE OUTPUT vendors/le1.icd CONTENT "$<TARGET_FILE:le1_opencl>\n")
file(GENERATE OUTPUT vendors/pocl.icd CONTENT "libpocl.so.2\n")
