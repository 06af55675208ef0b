pkg_check_modules(GRAPHICS REQUIRED IMPORTED_TARGET sdl2 epoxy cglm stb)
find_file(RUBBLE_FONT DejaVuSans.ttf REQUIRED
          PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts "$ENV{HOME}/Library/Fonts"
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF truetype)

file(GLOB shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*")
embed_files("${CMAKE_CURRENT_BINARY_DIR}/shaders.c" ${shaders})
embed_files("${CMAKE_CURRENT_BINARY_DIR}/font_file.c" "${RUBBLE_FONT}")

file(GLOB_RECURSE viewer_sources CONFIGURE_DEPENDS *.c)
add_library(rubble_viewer STATIC ${viewer_sources} "${CMAKE_CURRENT_BINARY_DIR}/shaders.c"
                                 "${CMAKE_CURRENT_BINARY_DIR}/font_file.c")
target_include_directories(rubble_viewer PUBLIC ..)
target_link_libraries(rubble_viewer PUBLIC rubble_core PkgConfig::GRAPHICS)
