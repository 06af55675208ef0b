file(GLOB shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*")
embed_files("${CMAKE_CURRENT_BINARY_DIR}/shaders.c" ${shaders})
embed_files("${CMAKE_CURRENT_BINARY_DIR}/font_file.c" "${RUBBLE_FONT}")

file(GLOB_RECURSE viewer_sources CONFIGURE_DEPENDS *.c)
add_library(rubble_viewer STATIC ${viewer_sources} "${CMAKE_CURRENT_BINARY_DIR}/shaders.c"
                                 "${CMAKE_CURRENT_BINARY_DIR}/font_file.c")
target_include_directories(rubble_viewer PUBLIC ..)
target_link_libraries(rubble_viewer PUBLIC rubble_core PkgConfig::GRAPHICS)
