add_test(NAME exports COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports.sh" "${CMAKE_NM}"
                              $<TARGET_FILE:rubble_shared>)
