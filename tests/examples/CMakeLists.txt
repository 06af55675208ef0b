# Builds and runs docs/examples as a user would: with the public headers and the shared library.
set(examples "${PROJECT_SOURCE_DIR}/docs/examples")

function(add_example name source prints)
  add_executable(example_${name} "${examples}/${source}")
  target_link_libraries(example_${name} PRIVATE rubble::rubble)
  set_target_properties(example_${name} PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME example_${name} COMMAND example_${name})
  # A pattern takes the place of the exit status, so anything more than it must fail.
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${prints}\n$")
endfunction()

add_example(c collapse.c "after  0 h .*after 20 h the largest clump has ( 9.|100)% of the mass")

# The C++ compiler need not be of the C compiler's make, and then has other sanitizers.
include(CheckLanguage)
if(NOT RUBBLE_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  check_language(CXX)
  if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    set_directory_properties(PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-Wpedantic;-Werror")
    add_example(cpp bounce.cpp "at 1 m/h the restitution is 0\\.[0-9]+\n.*at 16 m/h [a-z ]+ 0\\.[0-9]+")
    target_compile_options(example_cpp PRIVATE "SHELL:-include rubble/dense.h")
  endif()
endif()

find_program(MODULES_PYTHON python3 HINTS /usr/bin)
if(MODULES_PYTHON AND TARGET rubble_python AND NOT RUBBLE_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME example_python COMMAND ${MODULES_PYTHON} -B "${examples}/energy.py")
  set_tests_properties(example_python PROPERTIES
                       ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;MPLBACKEND=Agg"
                       PASS_REGULAR_EXPRESSION "closes to [0-9]e-0[3-9]\n$")
endif()
