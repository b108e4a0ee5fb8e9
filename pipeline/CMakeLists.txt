add_library(kiln_pipeline STATIC
    base/codes.cpp
    base/diagnostics.cpp
    base/files.cpp
    base/glob.cpp
    base/hashing.cpp
    base/limits.cpp
    base/os_posix.cpp
    base/parallel.cpp
    base/portable_math.cpp
    base/process_posix.cpp
    base/text.cpp
    build/cache/folder_store.cpp
    build/cache/http_store.cpp
    build/cache/prune.cpp
    build/cache/shared_cache.cpp
    build/claims.cpp
    build/cube_faces.cpp
    build/file_hashes.cpp
    build/fingerprint.cpp
    build/gates.cpp
    build/inquiry.cpp
    build/level_plan.cpp
    build/output_folder.cpp
    build/plan.cpp
    build/producer.cpp
    build/record.cpp
    build/run.cpp
    build/state_file.cpp
    build/worker/pool.cpp
    build/worker/worker.cpp
    cook/animation/cook_set.cpp
    cook/animation/curve.cpp
    cook/animation/error_meter.cpp
    cook/animation/merge_sets.cpp
    cook/animation/set_file.cpp
    cook/animation/widths.cpp
    cook/level/baking.cpp
    cook/level/casters.cpp
    cook/level/cook_level.cpp
    cook/level/doubts.cpp
    cook/level/field_reading.cpp
    cook/level/fields.cpp
    cook/level/level_file.cpp
    cook/level/level_parsing.cpp
    cook/level/linking.cpp
    cook/mesh/cook_mesh.cpp
    cook/mesh/distinct.cpp
    cook/mesh/ear_clipping.cpp
    cook/mesh/foliage.cpp
    cook/mesh/lods.cpp
    cook/mesh/mesh_coding.cpp
    cook/mesh/mesh_file.cpp
    cook/mesh/normals.cpp
    cook/mesh/ordering.cpp
    cook/mesh/patch_simplifier.cpp
    cook/mesh/patches.cpp
    cook/mesh/quantize.cpp
    cook/mesh/seams.cpp
    cook/mesh/simplifier.cpp
    cook/mesh/skin_weights.cpp
    cook/mesh/surface_distance.cpp
    cook/mesh/tangents.cpp
    cook/mesh/tree.cpp
    cook/mesh/triangulate.cpp
    cook/mesh/weld.cpp
    cook/model/artist_lods.cpp
    cook/model/cook_model.cpp
    cook/model/lod_chains.cpp
    cook/model/materials.cpp
    cook/model/model_file.cpp
    cook/model/model_lods.cpp
    cook/model/parts.cpp
    cook/model/placed_meshes.cpp
    cook/model/tags.cpp
    cook/model/texture_linker.cpp
    cook/scene/check_scene.cpp
    cook/scene/convert_space.cpp
    cook/scene/drop_nodes.cpp
    cook/scene/edit_clips.cpp
    cook/scene/joints.cpp
    cook/scene/merge.cpp
    cook/scene/prepare.cpp
    cook/scene/prepare_clips.cpp
    cook/scene/prepare_skins.cpp
    cook/scene/recentre.cpp
    cook/sealing.cpp
    cook/texture/alpha.cpp
    cook/texture/bc1.cpp
    cook/texture/bc4.cpp
    cook/texture/bc7.cpp
    cook/texture/block_encoding.cpp
    cook/texture/cook_texture.cpp
    cook/texture/line_fit.cpp
    cook/texture/mips.cpp
    import/assimp/assimp_import.cpp
    import/assimp/clips.cpp
    import/assimp/confined_files.cpp
    import/assimp/gltf_numbering.cpp
    import/assimp/materials.cpp
    import/assimp/meshes.cpp
    import/assimp/screening.cpp
    import/dropped_features.cpp
    import/fbx/arrays.cpp
    import/fbx/ascii.cpp
    import/fbx/attaching.cpp
    import/fbx/baking.cpp
    import/fbx/binary.cpp
    import/fbx/curve_reading.cpp
    import/fbx/curves.cpp
    import/fbx/document.cpp
    import/fbx/fbx_import.cpp
    import/fbx/hierarchy.cpp
    import/fbx/inheritance.cpp
    import/fbx/materials.cpp
    import/fbx/meshes.cpp
    import/fbx/properties.cpp
    import/fbx/records.cpp
    import/fbx/skins.cpp
    import/fbx/space.cpp
    import/fbx/takes.cpp
    import/fbx/textures.cpp
    import/fbx/transforms.cpp
    import/file_search.cpp
    import/images/bmp.cpp
    import/images/image.cpp
    import/images/jpeg.cpp
    import/images/png.cpp
    import/images/tga.cpp
    import/import.cpp
    import/impostors.cpp
    import/obj/chunk.cpp
    import/obj/cursor.cpp
    import/obj/geometry.cpp
    import/obj/libraries.cpp
    import/obj/mtl.cpp
    import/obj/obj_import.cpp
    import/source_material.cpp
    import/source_mesh.cpp
    import/source_scene.cpp
    import/source_transform.cpp
    import/source_tree.cpp
    import/studio/chunks.cpp
    import/studio/keyframer.cpp
    import/studio/objects.cpp
    import/studio/studio_import.cpp
    import/studio/tracks.cpp
    pack/compression.cpp
    pack/pack_file.cpp
    pack/packing.cpp
    pack/references.cpp
    proof/proof.cpp
    proof/vertices.cpp
    settings/config.cpp
    settings/config_parsing.cpp
    settings/plain_settings.cpp
    settings/setting_value.cpp
    settings/table_reader.cpp)
kiln_compile_options(kiln_pipeline)
kiln_precompile_headers(kiln_pipeline)
target_include_directories(kiln_pipeline PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kiln_pipeline
    PUBLIC kiln::world kiln_format_details kiln_world_details fmt::fmt
    PRIVATE
        assimp::assimp CURL::libcurl FastFloat::fast_float JPEG::JPEG meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
        PkgConfig::utf8proc PNG::PNG TBB::tbb tomlplusplus::tomlplusplus ZLIB::ZLIB
        zstd::libzstd_shared)
target_include_directories(kiln_pipeline SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})

# The part of kiln's fingerprint that is known before it runs: all code that can change a cooked byte, and how it is built.
file(GLOB_RECURSE code CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    *.cpp *.hpp ../runtime/core/*.cpp ../runtime/core/*.hpp ../runtime/world/*.cpp ../runtime/world/*.hpp
    ../schemas/*.fbs ../cmake/compiler.cmake)
list(JOIN code "\n" names)
list(TRANSFORM code PREPEND ${PROJECT_SOURCE_DIR}/)
set(digest ${PROJECT_BINARY_DIR}/generated/code_digest.h)
file(CONFIGURE OUTPUT ${digest}.list CONTENT "${names}")
add_custom_command(
    OUTPUT ${digest}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${digest} -DLIST=${digest}.list -DROOT=${PROJECT_SOURCE_DIR}
        "-DFACTS=${CMAKE_SYSTEM_PROCESSOR} ${JPEG_VERSION} ${FastFloat_VERSION}"
        -P ${PROJECT_SOURCE_DIR}/cmake/code_digest.cmake
    DEPENDS ${code} ${digest}.list ${PROJECT_SOURCE_DIR}/cmake/code_digest.cmake
    COMMENT "Taking the code's fingerprint"
    VERBATIM)
add_custom_target(kiln_code_digest DEPENDS ${digest})
add_dependencies(kiln_pipeline kiln_code_digest)
