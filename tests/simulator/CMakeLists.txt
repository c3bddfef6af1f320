find_package(ZLIB REQUIRED)
le1_tests(LINK le1_simulator ZLIB::ZLIB)
