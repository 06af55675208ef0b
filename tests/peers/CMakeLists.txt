find_program(PEERS_PYTHON python3 HINTS /usr/bin)
if(PEERS_PYTHON AND TARGET rubble)
  add_test(NAME lammps_paths
           COMMAND ${PEERS_PYTHON} -B "${CMAKE_CURRENT_SOURCE_DIR}/test_lammps_paths.py"
                   $<TARGET_FILE:rubble>)
  set_tests_properties(lammps_paths PROPERTIES SKIP_RETURN_CODE 77)
endif()
