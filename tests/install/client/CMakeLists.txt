# A user's project. It fetches rubble if RUBBLE_URL and RUBBLE_COMMIT are given, or else finds it.
cmake_minimum_required(VERSION 3.20)
project(client LANGUAGES C)

if(RUBBLE_URL)
  include(FetchContent)
  FetchContent_Declare(rubble GIT_REPOSITORY "${RUBBLE_URL}" GIT_TAG "${RUBBLE_COMMIT}")
  FetchContent_MakeAvailable(rubble)
else()
  find_package(rubble 1.0 REQUIRED)
endif()

enable_testing()
add_executable(client client.c)
target_link_libraries(client PRIVATE rubble::rubble)
