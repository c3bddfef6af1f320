# Sends every call of GLib's locks and queues through wrappers that TSan understands.
set(wrappers ${PROJECT_SOURCE_DIR}/tests/sanitize/glib_order.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${wrappers})
file(STRINGS ${wrappers} wrapped REGEX "^WRAP")
list(TRANSFORM wrapped REPLACE "^WRAP\\([^,]*, ([a-z_]*),.*" "LINKER:--wrap=\\1")

add_library(glib_order STATIC ${wrappers})
target_include_directories(glib_order SYSTEM PRIVATE ${GLIB_INCLUDE_DIRS})
# The linker renames the references of GIO as well, but only in its own checks.
set_target_properties(glib_order PROPERTIES C_VISIBILITY_PRESET default)
list(APPEND wrapped LINKER:--allow-shlib-undefined)
set_property(TARGET PkgConfig::GLIB APPEND PROPERTY INTERFACE_LINK_OPTIONS ${wrapped})
get_target_property(libraries PkgConfig::GLIB INTERFACE_LINK_LIBRARIES)
set_property(TARGET PkgConfig::GLIB PROPERTY INTERFACE_LINK_LIBRARIES glib_order ${libraries})
