le1_library(le1_machine DIRS . silicon LINK PkgConfig::GLIB PkgConfig::XML m)
