if(WIN32)
    set(os_source io/os_windows.cpp)
else()
    set(os_source io/os_posix.cpp)
endif()

# In these files, most of the code is the passing on of errors, and little of the time is spent. Optimising them for
# size halves the library.
set(small_sources
    animation/animator.cpp animation/animator_edits.cpp animation/blend_space.cpp animation/markers.cpp
    binding/alignment.cpp binding/anchors.cpp binding/bind_skeletons.cpp binding/binding.cpp binding/binding_cache.cpp
    binding/bone_axes.cpp binding/humanoid.cpp binding/humanoid_shape.cpp binding/joint_names.cpp
    binding/pairing.cpp binding/rig.cpp cache/cache_core.cpp cache/resource_cache.cpp
    formats/animation_set.cpp formats/cooked_file.cpp formats/heightmap.cpp formats/model.cpp formats/texture.cpp formats/writing.cpp
    io/mounts.cpp io/names.cpp io/pack.cpp ${os_source}
    scene/dynamic_mesh.cpp scene/dynamic_texture.cpp scene/looks.cpp scene/scene.cpp)
list(TRANSFORM small_sources PREPEND src/)
add_library(kiln_runtime_small OBJECT ${small_sources})
target_compile_options(kiln_runtime_small PRIVATE $<$<CONFIG:Release>:${kiln_flags_small}>)
set_target_properties(kiln_runtime_small PROPERTIES UNITY_BUILD ${KILN_UNITY_BUILD} UNITY_BUILD_MODE GROUP)

add_library(kiln_runtime STATIC $<TARGET_OBJECTS:kiln_runtime_small>)
add_library(kiln::runtime ALIAS kiln_runtime)
kiln_add_sources(kiln_runtime src)
get_target_property(sources kiln_runtime SOURCES)
list(REMOVE_ITEM sources ${small_sources})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND kiln_flags_avx2
        AND NOT CMAKE_OSX_ARCHITECTURES MATCHES arm64)
    set_source_files_properties(src/kernels/hash_avx2.cpp PROPERTIES COMPILE_OPTIONS ${kiln_flags_avx2})
    add_compile_definitions(KILN_HAS_AVX2_HASH)
else()
    list(FILTER sources EXCLUDE REGEX "_avx2.cpp$")
endif()
set_target_properties(kiln_runtime PROPERTIES SOURCES "${sources}")

# Each kernel is compiled for its own instruction set. The others stay apart so that a game links only what it uses:
# the codecs for packs, and the C library's trigonometry for a camera and for IK.
file(GLOB apart RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/kernels/*.cpp)
set_source_files_properties(${apart} src/animation/ik.cpp src/io/block_fields.cpp src/io/cpu.cpp src/io/decompression.cpp src/${os_source}
    src/io/vertex_prediction.cpp src/scene/camera.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Unpacking needs its short loops unrolled, and its long ones split by their conditions.
set_source_files_properties(src/io/block_fields.cpp src/io/vertex_prediction.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:${kiln_flags_unrolled}>)

foreach(target IN ITEMS kiln_runtime kiln_runtime_small)
    kiln_compile_options(${target})
    # So that it can be linked into a shared library, as the C API and Android games do.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
    target_include_directories(${target} SYSTEM PRIVATE ${kiln_xxhash_headers})
    # The runtime uses only the headers of FlatBuffers, so an installed one needs none of it.
    target_link_libraries(${target} PUBLIC glm::glm tl::expected
        PRIVATE ${kiln_meshoptimizer} Threads::Threads ${kiln_zstd} $<BUILD_INTERFACE:kiln_format_details>)
endforeach()

# Facts of the formats that the pipeline's encoders share with the runtime's decoders.
add_library(kiln_format_details INTERFACE)
target_include_directories(kiln_format_details INTERFACE details)
target_link_libraries(kiln_format_details INTERFACE kiln_schemas)
