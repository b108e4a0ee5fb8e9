# A page that plays a clip from a pack. docs/platforms.md says how to build it.
add_executable(web_player player.cpp)
target_link_libraries(web_player PRIVATE kiln::runtime)
set_target_properties(web_player PROPERTIES OUTPUT_NAME player SUFFIX .mjs
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_options(web_player PRIVATE --no-entry -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
    -sEXPORTED_RUNTIME_METHODS=ccall,HEAPU8,HEAPF32)
foreach(file IN ITEMS character.mjs index.html)
    configure_file(${file} ${file} COPYONLY)
endforeach()
