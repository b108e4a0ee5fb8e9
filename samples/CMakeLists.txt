# Writers of the source formats. They make samples/art, and the tests make their inputs with them.
add_library(kiln_art_writers STATIC
    make_art/fbx_file.cpp
    make_art/fbx_record.cpp
    make_art/obj_text.cpp
    make_art/shape.cpp
    make_art/3ds_file.cpp)
kiln_compile_options(kiln_art_writers)
target_include_directories(kiln_art_writers PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kiln_art_writers PUBLIC glm::glm fmt::fmt PRIVATE ZLIB::ZLIB)

add_executable(make_art
    make_art/barrow/actors.cpp
    make_art/barrow/level.cpp
    make_art/barrow/props.cpp
    make_art/barrow/textures.cpp
    make_art/main.cpp
    make_art/pieces.cpp
    make_art/school.cpp)
kiln_compile_options(make_art)
kiln_precompile_headers(make_art)
# It takes a second either way, and this way builds far sooner.
target_compile_options(make_art PRIVATE ${kiln_flags_unoptimised})
target_link_libraries(make_art PRIVATE kiln_art_writers kiln_pipeline)

# The examples in the docs are compiled as samples too.
foreach(page IN ITEMS animation collision integration rendering runtime worlds)
    set(script ${PROJECT_SOURCE_DIR}/cmake/doc_examples.cmake)
    set(text ${PROJECT_SOURCE_DIR}/docs/${page}.md)
    add_custom_command(OUTPUT ${page}_examples.cpp DEPENDS ${script} ${text}
        COMMAND ${CMAKE_COMMAND} -DINPUT=${text} -DOUTPUT=${page}_examples.cpp -P ${script})
endforeach()
add_library(doc_examples OBJECT 
    animation_examples.cpp collision_examples.cpp integration_examples.cpp runtime_examples.cpp worlds_examples.cpp)
add_executable(load_pack load_pack.cpp)
add_executable(pose_model pose_model.cpp)
target_link_libraries(doc_examples PRIVATE kiln::world)

# The game: its rules, which need no window, and its pack, which goes beside the programs.
add_library(barrow_rules STATIC barrow/fighter.cpp barrow/game.cpp barrow/posture.cpp)
target_include_directories(barrow_rules PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(barrow_rules PUBLIC kiln::world)
kiln_add_assets(barrow_pack SOURCE art PACK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/barrow.kpack
    OPTIONS --strict --root barrow/barrow.level.toml --root barrow/actors/moves.fbx --root barrow/actors/combat.fbx)

add_subdirectory(vulkan)

set(samples barrow_rules doc_examples load_pack pose_model)
if(KILN_BUILD_RENDER)
    target_sources(doc_examples PRIVATE rendering_examples.cpp)
    add_executable(classroom classroom.cpp)
    add_executable(crowd crowd.cpp)
    add_executable(barrow barrow/main.cpp barrow/screens.cpp)
    target_link_libraries(barrow PRIVATE barrow_rules)
    add_dependencies(barrow barrow_pack)
    list(APPEND samples barrow classroom crowd)
    foreach(sample IN ITEMS barrow classroom crowd doc_examples)
        target_link_libraries(${sample} PRIVATE kiln::render)
    endforeach()
endif()
foreach(sample IN LISTS samples)
    kiln_compile_options(${sample})
    # As many games are built; it shows that the public headers need neither. UBSan itself needs RTTI.
    target_compile_options(${sample} PRIVATE ${kiln_flags_no_exceptions})
    if(NOT KILN_SANITIZERS)
        target_compile_options(${sample} PRIVATE ${kiln_flags_no_rtti})
    endif()
    target_link_libraries(${sample} PRIVATE kiln::runtime)
endforeach()
