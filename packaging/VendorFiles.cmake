# A vendor file holds the driver's whole path, which is known only now, while installing.
# le1-dse reads the one in its support folder; OpenCL's loader looks only in /etc.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
cmake_path(ABSOLUTE_PATH support BASE_DIRECTORY "${prefix}")
set(folders "${support}")
if(prefix MATCHES "^(/|/usr|/usr/local)$")
  list(APPEND folders /etc/OpenCL/vendors)
endif()

foreach(folder ${folders})
  set(path "$ENV{DESTDIR}${folder}/le1.icd")
  message(STATUS "Installing: ${path}")
  file(WRITE "${path}" "${support}/${driver}\n")
  file(CHMOD "${path}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${folder}/le1.icd")
endforeach()
