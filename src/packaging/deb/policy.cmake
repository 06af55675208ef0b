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

set(usr "${CPACK_TEMPORARY_DIRECTORY}/rubble/usr")
write_changelog(rubble "${usr}/share/doc/rubble")
write_copyright("${usr}/share/doc/rubble" ${CPACK_RUBBLE_EMBEDDED})
compress("${usr}/share/man/man1/rubble.1")
file(READ "${CMAKE_CURRENT_LIST_DIR}/lintian-overrides" overrides)
file(WRITE "${usr}/share/lintian/overrides/rubble" "${overrides}")

if(mpi IN_LIST CPACK_COMPONENTS_ALL)
  set(usr "${CPACK_TEMPORARY_DIRECTORY}/mpi/usr")
  write_changelog(rubble-mpi "${usr}/share/doc/rubble-mpi")
  write_copyright("${usr}/share/doc/rubble-mpi")
endif()

# Whatever the umask.
execute_process(COMMAND chmod -R go-w,a+rX "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
