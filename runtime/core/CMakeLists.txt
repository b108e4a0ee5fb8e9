add_library(kiln_runtime STATIC
    src/formats/animation_set.cpp
    src/animation/animator.cpp
    src/base/assertions.cpp
    src/animation/binding.cpp
    src/animation/binding_cache.cpp
    src/io/blob.cpp
    src/formats/block_decoding.cpp
    src/cache/cache_core.cpp
    src/scene/camera.cpp
    src/formats/cooked_file.cpp
    src/io/decompression.cpp
    src/scene/dynamic_mesh.cpp
    src/scene/dynamic_texture.cpp
    src/kernels/hash.cpp
    src/formats/heightmap.cpp
    src/kernels/portable.cpp
    src/base/math.cpp
    src/formats/mesh.cpp
    src/formats/model.cpp
    src/io/mounts.cpp
    src/io/names.cpp
    src/io/os_posix.cpp
    src/io/pack.cpp
    src/animation/pose.cpp
    src/cache/residency.cpp
    src/cache/resource_cache.cpp
    src/animation/sampling.cpp
    src/scene/collect.cpp
    src/scene/draw_list.cpp
    src/scene/instances.cpp
    src/scene/looks.cpp
    src/scene/scene.cpp
    src/scene/scene_access.cpp
    src/animation/skinning.cpp
    src/formats/texture.cpp
    src/animation/track.cpp
    src/formats/vertex_stream.cpp
    src/formats/writing.cpp)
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
        src/animation/animator.cpp src/animation/binding_cache.cpp src/cache/cache_core.cpp src/formats/cooked_file.cpp src/scene/dynamic_mesh.cpp
        src/scene/dynamic_texture.cpp src/formats/heightmap.cpp src/formats/model.cpp src/io/mounts.cpp src/io/names.cpp src/io/os_posix.cpp src/io/pack.cpp
        src/cache/resource_cache.cpp src/scene/looks.cpp src/scene/scene.cpp src/formats/texture.cpp src/formats/writing.cpp
        PROPERTIES COMPILE_OPTIONS -Os)
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_sources(kiln_runtime PRIVATE
        src/kernels/hash_avx2.cpp src/kernels/pose_avx2.cpp src/kernels/scan_avx2.cpp src/kernels/skin_avx2.cpp)
    set_source_files_properties(src/kernels/hash_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
    target_compile_definitions(kiln_runtime PRIVATE KILN_HAS_AVX2_PATHS)
endif()

# Facts of the formats that the pipeline's encoders share with the runtime's decoders.
add_library(kiln_format_details INTERFACE)
target_include_directories(kiln_format_details INTERFACE details)
target_link_libraries(kiln_format_details INTERFACE kiln_schemas)
# The runtime uses only the headers of FlatBuffers, so an installed one needs none of it.
target_link_libraries(kiln_runtime PRIVATE $<BUILD_INTERFACE:kiln_format_details>)
