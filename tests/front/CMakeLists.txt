le1_tests(LINK le1_workload)
