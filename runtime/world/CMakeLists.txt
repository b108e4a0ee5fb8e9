add_library(kiln_world STATIC)
kiln_add_sources(kiln_world src)
# The part that cooking uses is a unit of its own, so that the kiln command links no more of the library.
set_source_files_properties(src/quadtree.cpp src/terrain.cpp src/triangle_tests.cpp PROPERTIES UNITY_GROUP geometry)
add_library(kiln::world ALIAS kiln_world)
kiln_compile_options(kiln_world)
target_include_directories(kiln_world PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(kiln_world PRIVATE src details)
target_link_libraries(kiln_world PUBLIC kiln::runtime PRIVATE $<BUILD_INTERFACE:kiln_format_details>)

# What the baking of shadows shares with collision.
add_library(kiln_world_details INTERFACE)
target_include_directories(kiln_world_details INTERFACE details)
