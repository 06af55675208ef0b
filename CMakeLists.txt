cmake_minimum_required(VERSION 3.20)
project(rubble VERSION 0.1.0 LANGUAGES C)

option(RUBBLE_VIEWER "Build the window and the video, which need SDL2 and OpenGL" ON)
option(RUBBLE_TESTS "Build the tests, if cmocka is there" ON)
option(RUBBLE_WERROR "Treat compiler warnings as errors" OFF)
set(RUBBLE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_compile_definitions(_GNU_SOURCE)
# Square roots are packed only if they need not set errno.
add_compile_options(-fno-math-errno -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wvla
                    -Wstrict-prototypes -Wformat=2 -Wno-format-nonliteral -Wfloat-conversion)
if(RUBBLE_WERROR)
  add_compile_options(-Werror)
endif()
if(RUBBLE_SANITIZE)
  add_compile_options(-fsanitize=${RUBBLE_SANITIZE} -fno-sanitize-recover=all -g1
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${RUBBLE_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
include(src/base/embed.cmake)

# ---- The library ----

set(layers base model space gravity forces sim io api)
list(TRANSFORM layers REPLACE "(.+)" "src/\\1/*.c" OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
file(GLOB scenes CONFIGURE_DEPENDS assets/scenes/*.ini)
embed_files("${PROJECT_BINARY_DIR}/generated/scenes.c" ${scenes}
            HEADER base/embedded.h TABLE embedded_scenes)

add_library(rubble_core STATIC ${sources} "${PROJECT_BINARY_DIR}/generated/scenes.c")
target_include_directories(rubble_core PUBLIC include PRIVATE src)
target_compile_definitions(rubble_core PRIVATE RUBBLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(rubble_core PUBLIC Threads::Threads m PRIVATE ZLIB::ZLIB)

# The kernels are compiled a second time for AVX2, and chosen at run time: see src/base/isa.h.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  list(FILTER sources INCLUDE REGEX "\\.simd\\.c$")
  add_library(rubble_avx2 OBJECT ${sources})
  target_include_directories(rubble_avx2 PRIVATE include src)
  target_compile_definitions(rubble_avx2 PRIVATE SIMD_AVX2)
  target_compile_options(rubble_avx2 PRIVATE -mavx2 -mfma -ffp-contract=fast)
  target_sources(rubble_core PRIVATE $<TARGET_OBJECTS:rubble_avx2>)
endif()

# ---- The program ----

if(RUBBLE_VIEWER)
  add_subdirectory(src/viewer)
endif()
add_subdirectory(src/cli)

if(RUBBLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
