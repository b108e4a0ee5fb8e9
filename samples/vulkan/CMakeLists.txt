add_custom_target(vulkan_shaders)
find_package(Vulkan 1.3 QUIET)
if(NOT Vulkan_FOUND OR NOT Vulkan_GLSLANG_VALIDATOR_EXECUTABLE)
    message(STATUS "The Vulkan sample is left out, as Vulkan 1.3's headers or glslangValidator are missing")
    return()
endif()

# Compiles a shader into a header that has its words in an array of that name.
function(add_shader name source)
    add_custom_command(OUTPUT ${name}.h DEPENDS ${source} draw.glsl
        COMMAND ${Vulkan_GLSLANG_VALIDATOR_EXECUTABLE} -V --quiet ${ARGN} --vn ${name} -o ${name}.h
            ${CMAKE_CURRENT_SOURCE_DIR}/${source})
    target_sources(vulkan_shaders PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.h)
endfunction()
add_shader(mesh_frag mesh.frag)
foreach(influences IN ITEMS 0 4 8)
    add_shader(mesh_vert_${influences} mesh.vert -DINFLUENCES=${influences})
endforeach()

add_executable(vulkan_sample gpu.cpp main.cpp renderer.cpp)
add_dependencies(vulkan_sample vulkan_shaders)
kiln_compile_options(vulkan_sample)
target_include_directories(vulkan_sample SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(vulkan_sample PRIVATE kiln::runtime Vulkan::Vulkan)
