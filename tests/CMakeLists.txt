add_executable(kiln_tests
    end_to_end/build_test.cpp
    end_to_end/commands_test.cpp
    end_to_end/gates_test.cpp
    end_to_end/incremental_test.cpp
    end_to_end/isolation_test.cpp
    end_to_end/shared_cache_test.cpp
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
    runtime/animation_test.cpp
    runtime/block_decoding_test.cpp
    runtime/cooked_file_test.cpp
    support/background.cpp
    support/exported.cpp
    support/fixtures.cpp
    support/old_fbx.cpp
    support/studio.cpp
    support/web_server.cpp
    support/workspace.cpp)
kiln_compile_options(kiln_tests)
kiln_precompile_headers(kiln_tests <gmock/gmock.h>)
# The tests spend their time in the code that they test, so optimising them would only slow the build.
target_compile_options(kiln_tests PRIVATE -O0)
target_include_directories(kiln_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(kiln_tests PRIVATE
    KILN_PROGRAM="$<TARGET_FILE:kiln>"
    KILN_POSE_SAMPLE="$<TARGET_FILE:pose_model>"
    KILN_FLATC="$<TARGET_FILE:flatbuffers::flatc>"
    KILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(kiln_tests PRIVATE
    kiln_pipeline kiln_art_writers GTest::gmock GTest::gtest_main rapidcheck JPEG::JPEG ZLIB::ZLIB
    nlohmann_json::nlohmann_json)
add_dependencies(kiln_tests kiln pose_model)

include(GoogleTest)
gtest_discover_tests(kiln_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)

add_test(NAME Portability.CallsNoMathsThatDependsOnTheCpu
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DLIBRARIES=$<TARGET_FILE:kiln_pipeline>;$<TARGET_FILE:kiln_runtime>"
        -P ${CMAKE_CURRENT_SOURCE_DIR}/pipeline/portable_calls.cmake)

# Compiled here too, so that the warnings and clang-tidy see it.
add_library(kiln_consumer_check OBJECT consumer/game.cpp)
kiln_compile_options(kiln_consumer_check)
target_link_libraries(kiln_consumer_check PRIVATE kiln::runtime)
if(NOT KILN_SANITIZERS)
    # With the machine's own compiler if it has one, which may be older than kiln's.
    find_program(KILN_OTHER_COMPILER c++ PATHS /usr/bin NO_DEFAULT_PATH)
    set(check ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check.sh)
    add_test(NAME Consumer.UsesTheTarball COMMAND ${check} tarball ${PROJECT_BINARY_DIR}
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
