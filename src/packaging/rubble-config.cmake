include("${CMAKE_CURRENT_LIST_DIR}/rubble-targets.cmake")
