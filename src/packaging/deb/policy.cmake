# Run by CPack on the staged files of each package: adds what Debian's policy asks for.
cmake_policy(VERSION 3.20)

function(compress path)
  execute_process(COMMAND gzip -9 --no-name "${path}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(write_changelog package folder)
  string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
  file(WRITE "${folder}/changelog"
       "${package} (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
       "  * Built from the source of rubble ${CPACK_PACKAGE_VERSION}.\n\n"
       " -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
  compress("${folder}/changelog")
endfunction()

# ARGN are the packages of which parts are compiled in.
function(write_copyright folder)
  file(WRITE "${folder}/copyright" "rubble has no licence yet.\n")
  foreach(package IN LISTS ARGN)
    if(EXISTS "/usr/share/doc/${package}/copyright")
      file(READ "/usr/share/doc/${package}/copyright" notice)
      file(APPEND "${folder}/copyright"
           "\n---- The program holds parts of ${package}, under these terms ----\n\n${notice}")
    endif()
  endforeach()
endfunction()

function(complete component package)
  set(share "${CPACK_TEMPORARY_DIRECTORY}/${component}/usr/share")
  write_changelog(${package} "${share}/doc/${package}")
  write_copyright("${share}/doc/${package}" ${ARGN})
  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${package}.lintian-overrides" overrides)
  file(WRITE "${share}/lintian/overrides/${package}" "${overrides}")
  file(GLOB pages "${share}/man/man1/*.1")
  foreach(page IN LISTS pages)
    compress("${page}")
  endforeach()
endfunction()

complete(rubble rubble ${CPACK_RUBBLE_EMBEDDED})
if(mpi IN_LIST CPACK_COMPONENTS_ALL)
  complete(mpi rubble-mpi)
endif()

# Whatever the umask.
execute_process(COMMAND chmod -R go-w,a+rX "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
