# What both programs need.
add_library(kiln_tool STATIC
    kiln/common_flags.cpp
    kiln/console.cpp
    kiln/cook_flags.cpp
    kiln/cooked_tree.cpp
    kiln/last_build.cpp
    kiln/picture_flags.cpp
    kiln/posing.cpp
    kiln/program.cpp
    kiln/texture_image.cpp)
kiln_compile_options(kiln_tool)
kiln_precompile_headers(kiln_tool)
target_include_directories(kiln_tool PUBLIC kiln)
target_compile_definitions(kiln_tool PUBLIC KILN_VERSION="${PROJECT_VERSION}")
target_link_libraries(kiln_tool PUBLIC kiln_pipeline CLI11::CLI11 nlohmann_json::nlohmann_json)

# The editor's document, which knows nothing of windows.
add_library(kiln_editing STATIC)
kiln_add_sources(kiln_editing editing)
kiln_compile_options(kiln_editing)
kiln_precompile_headers(kiln_editing)
target_include_directories(kiln_editing PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kiln_editing PUBLIC kiln_pipeline PRIVATE tomlplusplus::tomlplusplus)

add_executable(kiln
    kiln/build.cpp
    kiln/changes.cpp
    kiln/comparison.cpp
    kiln/convert.cpp
    kiln/cooking.cpp
    kiln/depfile.cpp
    kiln/describe.cpp
    kiln/diff.cpp
    kiln/export.cpp
    kiln/inspect.cpp
    kiln/main.cpp
    kiln/obj_writer.cpp
    kiln/pack.cpp
    kiln/prune.cpp
    kiln/reports.cpp
    kiln/source_check.cpp
    kiln/unpack.cpp
    kiln/verify.cpp)
add_executable(kiln::kiln ALIAS kiln)
kiln_compile_options(kiln)
kiln_precompile_headers(kiln)
target_link_libraries(kiln PRIVATE kiln_tool)
set_target_properties(kiln kiln_tool PROPERTIES UNITY_BUILD ${KILN_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
add_custom_target(kiln_programs)
add_dependencies(kiln_programs kiln)

if(KILN_BUILD_RENDER)
    add_executable(kiln-gl)
    kiln_add_sources(kiln-gl kiln-gl)
    kiln_compile_options(kiln-gl)
    kiln_precompile_headers(kiln-gl)
    target_include_directories(kiln-gl PRIVATE kiln-gl)
    target_link_libraries(kiln-gl PRIVATE kiln_editing kiln_tool kiln::render kiln::graphics_libraries)
    add_dependencies(kiln_programs kiln-gl)
endif()
