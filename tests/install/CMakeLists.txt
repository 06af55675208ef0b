add_test(NAME exports COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports.sh" "${CMAKE_NM}"
                              $<TARGET_FILE:rubble_shared>)
add_test(NAME completion COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/completion.sh" $<TARGET_FILE:rubble>)
