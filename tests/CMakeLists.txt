add_executable(kiln_tests
    blender/add_on_test.cpp
    editing/document_test.cpp
    end_to_end/build_test.cpp
    end_to_end/commands_test.cpp
    end_to_end/cube_test.cpp
    end_to_end/gates_test.cpp
    end_to_end/incremental_test.cpp
    end_to_end/isolation_test.cpp
    end_to_end/level_test.cpp
    end_to_end/pack_test.cpp
    end_to_end/shared_cache_test.cpp
    formats/versions_test.cpp
    pipeline/base_test.cpp
    pipeline/compression_test.cpp
    pipeline/faces_test.cpp
    pipeline/fbx_curves_test.cpp
    pipeline/fbx_files_test.cpp
    pipeline/fbx_meshes_test.cpp
    pipeline/fbx_transforms_test.cpp
    pipeline/images_test.cpp
    pipeline/lods_test.cpp
    pipeline/mending_test.cpp
    pipeline/mesh_test.cpp
    pipeline/obj_test.cpp
    pipeline/other_formats_test.cpp
    pipeline/scene_test.cpp
    pipeline/settings_test.cpp
    pipeline/studio_test.cpp
    pipeline/texture_search_test.cpp
    pipeline/texture_test.cpp
    runtime/animator_test.cpp
    runtime/block_decoding_test.cpp
    runtime/cooked_file_test.cpp
    runtime/sampling_test.cpp
    runtime/scene_test.cpp
    support/allocations.cpp
    support/background.cpp
    support/exported.cpp
    support/fixtures.cpp
    support/levels.cpp
    support/old_fbx.cpp
    support/studio.cpp
    support/web_server.cpp
    support/workspace.cpp
    world/baking_test.cpp
    world/collision_test.cpp
    world/particles_test.cpp
    world/quadtree_test.cpp
    world/terrain_test.cpp)
kiln_compile_options(kiln_tests)
kiln_precompile_headers(kiln_tests <gmock/gmock.h>)
# The tests spend their time in the code that they test, so optimising them would only slow the build.
target_compile_options(kiln_tests PRIVATE -O0)
target_include_directories(kiln_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(kiln_tests PRIVATE
    KILN_PROGRAM="$<TARGET_FILE:kiln>"
    KILN_PACK_SAMPLE="$<TARGET_FILE:load_pack>"
    KILN_POSE_SAMPLE="$<TARGET_FILE:pose_model>"
    KILN_COOKED_SAMPLE_ART="$<TARGET_PROPERTY:barrow_pack,KILN_OUTPUT>"
    KILN_FLATC="$<TARGET_FILE:flatbuffers::flatc>"
    KILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(kiln_tests PRIVATE
    kiln_editing kiln_art_writers GTest::gmock GTest::gtest_main rapidcheck JPEG::JPEG PNG::PNG ZLIB::ZLIB
    nlohmann_json::nlohmann_json)
add_dependencies(kiln_tests kiln barrow_pack load_pack pose_model)

if(KILN_BUILD_RENDER)
    target_sources(kiln_tests PRIVATE
        editing/window_test.cpp
        game/barrow_test.cpp
        render/commands_test.cpp
        render/drawing.cpp
        render/gl_spy.cpp
        render/overlay_test.cpp
        render/pixels_test.cpp
        render/uploads_test.cpp
        render/window_test.cpp
        render/world_test.cpp
        support/desktop.cpp)
    target_include_directories(kiln_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime/render/src)
    target_compile_definitions(kiln_tests PRIVATE
        KILN_BARROW="$<TARGET_FILE:barrow>" KILN_BARROW_PACK="$<TARGET_FILE_DIR:barrow>/barrow.kpack"
        KILN_CLASSROOM_SAMPLE="$<TARGET_FILE:classroom>" KILN_CROWD_SAMPLE="$<TARGET_FILE:crowd>")
    target_link_libraries(kiln_tests PRIVATE barrow_rules kiln::render kiln::graphics_libraries)
    add_dependencies(kiln_tests kiln-gl barrow classroom crowd)
endif()

include(GoogleTest)
gtest_discover_tests(kiln_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)

add_executable(kiln_cache_tests cache/cache_test.cpp)
kiln_compile_options(kiln_cache_tests)
target_include_directories(kiln_cache_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kiln_cache_tests PRIVATE kiln::runtime GTest::gmock GTest::gtest_main)
gtest_discover_tests(kiln_cache_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)

# Cooking uses all of the runtime but its camera, and of the world what rays need.
add_test(NAME Portability.CallsNoMathsThatDependsOnTheCpu
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DLIBRARIES=$<TARGET_FILE:kiln_pipeline>;$<FILTER:$<TARGET_OBJECTS:kiln_runtime>,EXCLUDE,camera>;$<FILTER:$<TARGET_OBJECTS:kiln_world>,INCLUDE,/(quadtree|terrain|triangle_tests).cpp>"
        -P ${CMAKE_CURRENT_SOURCE_DIR}/pipeline/portable_calls.cmake)

# The smallest game, with all of the runtime in it.
add_executable(kiln_consumer_check consumer/game.cpp)
kiln_compile_options(kiln_consumer_check)
target_link_libraries(kiln_consumer_check PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,kiln::runtime>)
add_executable(kiln_walker_check consumer/walker.cpp)
kiln_compile_options(kiln_walker_check)
target_link_libraries(kiln_walker_check PRIVATE kiln::world)
# Names that Xlib.h takes, which a game may have included first.
set(xlib_macros None=0L Always=2 Success=0 Status=int Bool=int BadName=15 BadValue=2 Above=0 Below=1 Opposite=4)
target_compile_definitions(kiln_walker_check PRIVATE ${xlib_macros})
if(KILN_BUILD_RENDER)
    add_executable(kiln_painter_check consumer/painter.cpp)
    kiln_compile_options(kiln_painter_check)
    target_compile_definitions(kiln_painter_check PRIVATE ${xlib_macros})
    target_link_libraries(kiln_painter_check PRIVATE kiln::render kiln::imgui)
endif()
if(NOT KILN_SANITIZERS)
    add_test(NAME Runtime.IsSmallAndNeedsNoneOfThePipeline
        COMMAND ${CMAKE_COMMAND} -DREADELF=${CMAKE_READELF} -DSTRIP=${CMAKE_STRIP}
            -DPROGRAM=$<TARGET_FILE:kiln_consumer_check> -P ${CMAKE_CURRENT_SOURCE_DIR}/runtime/small_runtime.cmake)
    # With the machine's own compiler if it has one, which may be older than kiln's.
    find_program(KILN_OTHER_COMPILER c++ PATHS /usr/bin NO_DEFAULT_PATH)
    set(check ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check.sh)
    add_test(NAME Consumer.UsesTheTarball COMMAND ${check} tarball ${PROJECT_BINARY_DIR} -DDRAWS=${KILN_BUILD_RENDER}
        -DCMAKE_CXX_COMPILER=$<IF:$<BOOL:${KILN_OTHER_COMPILER}>,${KILN_OTHER_COMPILER},${CMAKE_CXX_COMPILER}>)
    add_test(NAME Consumer.UsesFetchContent COMMAND ${check} fetch ${PROJECT_BINARY_DIR}
        -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
        "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}" "-DCMAKE_BUILD_RPATH=${CMAKE_BUILD_RPATH}")
endif()

add_test(NAME Farm.BuildsOnADaskCluster COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/farm/run.sh)
set_tests_properties(Farm.BuildsOnADaskCluster PROPERTIES
    ENVIRONMENT "KILN_PROGRAM=$<TARGET_FILE:kiln>" SKIP_RETURN_CODE 77 TIMEOUT 600)

add_subdirectory(benchmarks)
add_subdirectory(fuzz)
