# The modules are plain Python, so building them is copying them. Each copy of the package is told
# where the library is relative to itself, so that a build tree or a prefix can be moved.
function(write_location file package library_folder)
  file(RELATIVE_PATH folder "${package}" "${library_folder}/library")
  string(REGEX REPLACE "library$" "" folder "${folder}")
  file(GENERATE OUTPUT "${file}" CONTENT "\"\"\"Where the library is, from this folder.\"\"\"

LIBRARY = \"${folder}$<TARGET_SONAME_FILE_NAME:rubble_shared>\"
")
endfunction()

set(tree "${PROJECT_BINARY_DIR}/python")
file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.py */py.typed)
foreach(module IN LISTS modules)
  add_custom_command(OUTPUT "${tree}/${module}" DEPENDS "${module}" VERBATIM
                     COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/${module}"
                             "${tree}/${module}")
  if(RUBBLE_INSTALL)
    get_filename_component(package "${module}" DIRECTORY)
    install(FILES "${module}" DESTINATION "${RUBBLE_PYTHON_DIR}/${package}")
  endif()
endforeach()
list(TRANSFORM modules PREPEND "${tree}/")
add_custom_target(rubble_python ALL DEPENDS ${modules})
add_dependencies(rubble_python rubble_shared)
write_location("${tree}/rubble/_location.py" "${tree}/rubble" "${PROJECT_BINARY_DIR}")

if(RUBBLE_INSTALL)
  get_filename_component(installed "${RUBBLE_PYTHON_DIR}/rubble" ABSOLUTE
                         BASE_DIR "${CMAKE_INSTALL_PREFIX}")
  get_filename_component(libraries "${CMAKE_INSTALL_LIBDIR}" ABSOLUTE
                         BASE_DIR "${CMAKE_INSTALL_PREFIX}")
  write_location("${CMAKE_CURRENT_BINARY_DIR}/_location.py" "${installed}" "${libraries}")
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/_location.py"
          DESTINATION "${RUBBLE_PYTHON_DIR}/rubble")
endif()
