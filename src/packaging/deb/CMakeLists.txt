# `cpack` in the build folder makes rubble_VERSION_ARCH.deb. The MPI part, if it was built, is a
# package of its own, so that the desktop needs no MPI.
set(CPACK_PACKAGE_CONTACT "The rubble project <nobody@rubble.invalid>" CACHE STRING
    "The maintainer that the .deb names")
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_SOURCE_DIR}/policy.cmake")
set(CPACK_DEB_COMPONENT_INSTALL ON)
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_RUBBLE_PACKAGE_NAME rubble)
set(CPACK_DEBIAN_RUBBLE_DESCRIPTION
"Thousands of grains fall together under their own gravity and collide through
soft contacts. This package holds the program, the C library with its headers,
and the Python modules rubble and asteroid.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
foreach(name postinst prerm triggers)
  list(APPEND CPACK_DEBIAN_RUBBLE_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
endforeach()

# dpkg-shlibdeps finds what is linked. These are loaded or started at run time.
set(needs "python3 (>= 3.9)" python3-numpy)
if(TARGET rubble_viewer)
  list(APPEND needs libgl1 libegl1 libgl1-mesa-dri ffmpeg)
  set(CPACK_RUBBLE_EMBEDDED fonts-dejavu-core libcglm-dev)
endif()
list(JOIN needs ", " CPACK_DEBIAN_RUBBLE_PACKAGE_DEPENDS)

set(CPACK_DEBIAN_MPI_PACKAGE_NAME rubble-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION
"This package lets `rubble sweep` spread its cases over the ranks that mpirun
or srun starts.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "rubble (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS mpi-default-bin)
set(CPACK_DEBIAN_RUBBLE_PACKAGE_SUGGESTS rubble-mpi)

include(CPack)
