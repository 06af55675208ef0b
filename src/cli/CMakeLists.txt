file(GLOB cli_sources CONFIGURE_DEPENDS *.c)
if(TARGET rubble_viewer)
  list(FILTER cli_sources EXCLUDE REGEX "/no_graphics\\.c$")
endif()

add_executable(rubble ${cli_sources})
target_include_directories(rubble PRIVATE ..)
target_link_libraries(rubble PRIVATE $<TARGET_NAME_IF_EXISTS:rubble_viewer> rubble_core)
