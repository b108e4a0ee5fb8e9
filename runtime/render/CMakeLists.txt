set(stages ground.glsl interface.glsl light.glsl mesh.frag mesh.vert overlay.frag overlay.vert particle.frag
    particle.vert recode.frag rooms.glsl sky.frag sky.vert)
set(text "#pragma once\n\nnamespace kiln::render::shaders {\n")
foreach(stage IN LISTS stages)
    file(READ shaders/${stage} source)
    string(MAKE_C_IDENTIFIER ${stage} name)
    string(APPEND text "inline constexpr const char* ${name} = R\"glsl(${source})glsl\";\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shaders/${stage})
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/render/shaders.hpp CONTENT "@text@}\n" @ONLY)

add_library(kiln_render STATIC
    src/ambient.cpp
    src/gl.cpp
    src/imgui_versions.cpp
    src/input_queue.cpp
    src/layout.cpp
    src/local_light.cpp
    src/mesh_pass.cpp
    src/offscreen.cpp
    src/os_posix.cpp
    src/overlay.cpp
    src/overlay_pass.cpp
    src/particle_pass.cpp
    src/prepared_view.cpp
    src/programs.cpp
    src/renderer.cpp
    src/ring.cpp
    src/samplers.cpp
    src/scene_pass.cpp
    src/shadows.cpp
    src/target.cpp
    src/video_memory.cpp
    src/video_mesh.cpp
    src/video_texture.cpp
    src/window.cpp)
add_library(kiln::render ALIAS kiln_render)
kiln_compile_options(kiln_render)
target_include_directories(kiln_render PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(kiln_render PRIVATE src ../core/details)
target_include_directories(kiln_render SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated/render)
target_compile_definitions(kiln_render PRIVATE EGL_NO_X11 GLFW_INCLUDE_NONE)
target_link_libraries(kiln_render PUBLIC kiln::world PRIVATE kiln::graphics_libraries)
