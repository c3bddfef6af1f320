le1_tests(LINK le1_dse sweep_test_support)
