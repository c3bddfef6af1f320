le1_tests(LINK sweep_test_support)
