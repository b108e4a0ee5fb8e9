# Writers of the source formats. They make samples/art, and the tests make their inputs with them.
add_library(kiln_art_writers STATIC
    make_art/fbx_file.cpp
    make_art/fbx_record.cpp
    make_art/obj_text.cpp
    make_art/shape.cpp
    make_art/studio_file.cpp)
kiln_compile_options(kiln_art_writers)
target_include_directories(kiln_art_writers PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kiln_art_writers PUBLIC glm::glm fmt::fmt PRIVATE ZLIB::ZLIB)

add_executable(make_art make_art/main.cpp)
kiln_compile_options(make_art)
target_link_libraries(make_art PRIVATE kiln_art_writers kiln_pipeline)

add_executable(pose_model pose_model.cpp)
kiln_compile_options(pose_model)
# As many games are built; it shows that the public headers need neither.
target_compile_options(pose_model PRIVATE -fno-exceptions -fno-rtti)
target_link_libraries(pose_model PRIVATE kiln::runtime)
