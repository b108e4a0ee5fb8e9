# What both programs share: the command line, the console, and the start of a command.
add_library(kiln_cli STATIC)
kiln_add_sources(kiln_cli cli)
kiln_compile_options(kiln_cli)
target_include_directories(kiln_cli PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(kiln_cli PUBLIC KILN_VERSION="${PROJECT_VERSION}")
target_link_libraries(kiln_cli PUBLIC kiln_pipeline PRIVATE CLI11::CLI11)

add_executable(kiln)
add_executable(kiln::kiln ALIAS kiln)
kiln_add_sources(kiln kiln)
kiln_compile_options(kiln)
target_link_libraries(kiln PRIVATE kiln_cli)
add_dependencies(kiln kiln_codecs)

# The editor's document, which knows nothing of windows.
add_library(kiln_editing STATIC)
kiln_add_sources(kiln_editing editor/document)
kiln_compile_options(kiln_editing)
target_include_directories(kiln_editing PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kiln_editing PUBLIC kiln_pipeline)

if(KILN_BUILD_RENDER)
    add_executable(kiln-gl)
    kiln_add_sources(kiln-gl WHOLE kiln-gl editor/ui)
    kiln_compile_options(kiln-gl)
    target_link_libraries(kiln-gl PRIVATE kiln_editing kiln_cli kiln::render kiln::graphics_libraries)
    add_dependencies(kiln-gl kiln)
endif()
