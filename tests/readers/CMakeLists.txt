# Debian's ASE and VTK are for its own Python, which need not be the first on the path.
find_program(READERS_PYTHON python3 HINTS /usr/bin)
if(READERS_PYTHON AND TARGET rubble)
  add_test(NAME readers COMMAND ${READERS_PYTHON} -B "${CMAKE_CURRENT_SOURCE_DIR}/test_readers.py"
                                $<TARGET_FILE:rubble>)
  set_tests_properties(readers PROPERTIES SKIP_RETURN_CODE 77)
endif()
