add_library(kiln_runtime STATIC
    src/animation_set.cpp
    src/animator.cpp
    src/assertions.cpp
    src/binding.cpp
    src/binding_cache.cpp
    src/blob.cpp
    src/block_decoding.cpp
    src/cache_core.cpp
    src/camera.cpp
    src/cooked_file.cpp
    src/decompression.cpp
    src/dynamic_mesh.cpp
    src/dynamic_texture.cpp
    src/hash.cpp
    src/heightmap.cpp
    src/kernels/portable.cpp
    src/math.cpp
    src/mesh.cpp
    src/model.cpp
    src/mounts.cpp
    src/names.cpp
    src/os_posix.cpp
    src/pack.cpp
    src/pose.cpp
    src/residency.cpp
    src/resource_cache.cpp
    src/sampling.cpp
    src/scene/collect.cpp
    src/scene/draw_list.cpp
    src/scene/instances.cpp
    src/scene/looks.cpp
    src/scene/scene.cpp
    src/scene/scene_access.cpp
    src/skinning.cpp
    src/texture.cpp
    src/track.cpp
    src/vertex_stream.cpp
    src/writing.cpp)
add_library(kiln::runtime ALIAS kiln_runtime)
kiln_compile_options(kiln_runtime)
target_include_directories(kiln_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(kiln_runtime PRIVATE src)
target_include_directories(kiln_runtime SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
target_link_libraries(kiln_runtime PUBLIC glm::glm tl::expected
    PRIVATE meshoptimizer::meshoptimizer Threads::Threads zstd::libzstd_shared)

# In these, most of the code is the passing on of errors, and little of the time is spent. Small, they halve the library.
if(CMAKE_BUILD_TYPE STREQUAL Release)
    set_source_files_properties(
        src/animator.cpp src/binding_cache.cpp src/cache_core.cpp src/cooked_file.cpp src/dynamic_mesh.cpp
        src/dynamic_texture.cpp src/heightmap.cpp src/model.cpp src/mounts.cpp src/names.cpp src/os_posix.cpp src/pack.cpp
        src/resource_cache.cpp src/scene/looks.cpp src/scene/scene.cpp src/texture.cpp src/writing.cpp
        PROPERTIES COMPILE_OPTIONS -Os)
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_sources(kiln_runtime PRIVATE
        src/hash_avx2.cpp src/kernels/pose_avx2.cpp src/kernels/scan_avx2.cpp src/kernels/skin_avx2.cpp)
    set_source_files_properties(src/hash_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
    target_compile_definitions(kiln_runtime PRIVATE KILN_HAS_AVX2_PATHS)
endif()

# Facts of the formats that the pipeline's encoders share with the runtime's decoders.
add_library(kiln_format_details INTERFACE)
target_include_directories(kiln_format_details INTERFACE details)
target_link_libraries(kiln_format_details INTERFACE kiln_schemas)
# The runtime uses only the headers of FlatBuffers, so an installed one needs none of it.
target_link_libraries(kiln_runtime PRIVATE $<BUILD_INTERFACE:kiln_format_details>)
