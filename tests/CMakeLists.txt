add_executable(kiln_tests)
kiln_add_sources(kiln_tests WHOLE
    formats fuzz pipeline runtime/c runtime/core runtime/world support tools/blender tools/editor tools/kiln)
set_source_files_properties(fuzz/entry.cpp PROPERTIES HEADER_FILE_ONLY ON)
if(WIN32)
    set_source_files_properties(support/web_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_link_libraries(kiln_tests PRIVATE ws2_32)
    target_link_options(kiln_tests PRIVATE ${KILN_TEST_LINK_OPTIONS})
endif()
kiln_compile_options(kiln_tests)
kiln_precompile_headers(kiln_tests <filesystem> <gmock/gmock.h>)
# The tests spend their time in the code that they test, so optimising them would only slow the build.
target_compile_options(kiln_tests PRIVATE ${kiln_flags_unoptimised})
target_include_directories(kiln_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(kiln_tests PRIVATE
    KILN_PROGRAM="$<TARGET_FILE:kiln>"
    KILN_PACK_SAMPLE="$<TARGET_FILE:load_pack>"
    KILN_POSE_SAMPLE="$<TARGET_FILE:pose_model>"
    KILN_COOKED_SAMPLE_ART="$<TARGET_PROPERTY:barrow_pack,KILN_OUTPUT>"
    KILN_FLATC="$<TARGET_FILE:flatbuffers::flatc>"
    KILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(kiln_tests PRIVATE
    kiln::c kiln_editing kiln_art_writers GTest::gmock GTest::gtest_main rapidcheck JPEG::JPEG PNG::PNG ZLIB::ZLIB
    draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json OpenEXR::OpenEXR kiln::webp)
add_dependencies(kiln_tests kiln barrow_pack load_pack pose_model)

if(KILN_BUILD_RENDER)
    kiln_add_sources(kiln_tests WHOLE runtime/render samples tools/kiln-gl)
    set_source_files_properties(runtime/render/gl_spy.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_include_directories(kiln_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime/render/src)
    target_compile_definitions(kiln_tests PRIVATE
        KILN_BARROW="$<TARGET_FILE:barrow>" KILN_BARROW_PACK="$<TARGET_FILE_DIR:barrow>/barrow.kpack"
        KILN_CLASSROOM_SAMPLE="$<TARGET_FILE:classroom>" KILN_CROWD_SAMPLE="$<TARGET_FILE:crowd>")
    target_link_libraries(kiln_tests PRIVATE barrow_rules kiln::render kiln::graphics_libraries)
    add_dependencies(kiln_tests kiln-gl barrow classroom crowd)
    if(TARGET vulkan_sample)
        target_compile_definitions(kiln_tests PRIVATE KILN_VULKAN_SAMPLE="$<TARGET_FILE:vulkan_sample>")
        add_dependencies(kiln_tests vulkan_sample)
    endif()
else()
    set_source_files_properties(tools/editor/window_posix_test.cpp support/desktop_posix.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()

include(GoogleTest)
gtest_discover_tests(kiln_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)

add_executable(kiln_cache_tests)
kiln_add_sources(kiln_cache_tests runtime/standalone)
target_compile_definitions(kiln_cache_tests PRIVATE KILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
kiln_compile_options(kiln_cache_tests)
target_include_directories(kiln_cache_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kiln_cache_tests PRIVATE kiln::world kiln_format_details GTest::gmock GTest::gtest_main)
gtest_discover_tests(kiln_cache_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)

# The rest needs the tools of Linux, and checks the build that this machine makes for itself.
if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

add_test(NAME Layers.IncludesPointOneWay
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)
set(wrong ${CMAKE_CURRENT_BINARY_DIR}/wrong_layers)
file(CONFIGURE OUTPUT ${wrong}/pipeline/settings/a.hpp CONTENT [[#include "import/b.hpp"]])
file(CONFIGURE OUTPUT ${wrong}/pipeline/import/b.hpp CONTENT [[#include "settings/a.hpp"]])
add_test(NAME Layers.AnIncludeTheOtherWayIsFound
    COMMAND ${CMAKE_COMMAND} -DROOT=${wrong} -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)
set_tests_properties(Layers.AnIncludeTheOtherWayIsFound PROPERTIES
    PASS_REGULAR_EXPRESSION "settings/a.hpp may not include" FAIL_REGULAR_EXPRESSION "b.hpp may not")

# Cooking uses all of the runtime but its camera and its IK, and of the world what rays need.
add_test(NAME Portability.CallsNoMathsThatDependsOnTheCpu
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DLIBRARIES=$<TARGET_FILE:kiln_pipeline>;$<FILTER:$<TARGET_OBJECTS:kiln_runtime>,EXCLUDE,camera|/ik.cpp>;$<TARGET_OBJECTS:kiln_runtime_small>;$<FILTER:$<TARGET_OBJECTS:kiln_world>,INCLUDE,geometry|/(quadtree|terrain|triangle_tests).cpp>"
        -P ${CMAKE_CURRENT_SOURCE_DIR}/pipeline/portable_calls.cmake)

# The smallest game, with all of the runtime in it.
add_executable(kiln_consumer_check consumer/game.cpp)
kiln_compile_options(kiln_consumer_check)
target_link_libraries(kiln_consumer_check PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,kiln::runtime>)
add_executable(kiln_walker_check consumer/walker.cpp)
kiln_compile_options(kiln_walker_check)
target_link_libraries(kiln_walker_check PRIVATE kiln::world)
add_executable(kiln_player_check consumer/player.c)
kiln_compile_options(kiln_player_check)
target_link_libraries(kiln_player_check PRIVATE kiln::c)
# Debian's Bullet does not link on every stack, so it is only compiled here.
find_path(KILN_BULLET_HEADERS btBulletDynamicsCommon.h PATHS /usr/include/bullet NO_CMAKE_FIND_ROOT_PATH)
if(KILN_BULLET_HEADERS)
    add_library(kiln_dropper_check OBJECT consumer/dropper.cpp)
    kiln_compile_options(kiln_dropper_check)
    target_include_directories(kiln_dropper_check SYSTEM PRIVATE ${KILN_BULLET_HEADERS})
    target_link_libraries(kiln_dropper_check PRIVATE kiln::runtime)
endif()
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
            -DPROGRAM=$<TARGET_FILE:kiln_consumer_check> -P ${CMAKE_CURRENT_SOURCE_DIR}/runtime/core/small_runtime.cmake)
    # With the machine's own compiler if it has one, which may be older than kiln's.
    find_program(KILN_OTHER_COMPILER c++ PATHS /usr/bin NO_DEFAULT_PATH)
    set(check ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check.sh)
    add_test(NAME Consumer.UsesTheTarball COMMAND ${check} tarball ${PROJECT_BINARY_DIR} -DDRAWS=${KILN_BUILD_RENDER}
        -DCMAKE_CXX_COMPILER=$<IF:$<BOOL:${KILN_OTHER_COMPILER}>,${KILN_OTHER_COMPILER},${CMAKE_CXX_COMPILER}>
        -DCMAKE_C_COMPILER=$<IF:$<BOOL:${KILN_OTHER_COMPILER}>,/usr/bin/cc,${CMAKE_C_COMPILER}>)
    if(KILN_BUILD_RENDER)
        add_test(NAME Tutorials.WorkAsTheyAreWritten
            COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/tutorials/follow.py ${PROJECT_BINARY_DIR})
        set_tests_properties(Tutorials.WorkAsTheyAreWritten PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
            ENVIRONMENT "CMAKE_GENERATOR=${CMAKE_GENERATOR};CXX=${CMAKE_CXX_COMPILER}")
    endif()
    add_test(NAME Consumer.FetchesWhatIsMissing COMMAND ${check} offline ${PROJECT_BINARY_DIR}
        -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
        "-DCMAKE_BUILD_RPATH=${CMAKE_BUILD_RPATH}")
    set_tests_properties(Consumer.FetchesWhatIsMissing PROPERTIES SKIP_RETURN_CODE 77)
    add_test(NAME Consumer.UsesFetchContent COMMAND ${check} fetch ${PROJECT_BINARY_DIR}
        -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
        "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}" "-DCMAKE_BUILD_RPATH=${CMAKE_BUILD_RPATH}")
endif()

if(FlatBuffers_VERSION VERSION_EQUAL kiln_pinned_flatbuffers)
    # If this fails, build the target kiln_update_generated.
    add_test(NAME Schemas.GeneratedCodeIsUpToDate
        COMMAND diff -r ${PROJECT_SOURCE_DIR}/schemas/generated/schemas ${PROJECT_BINARY_DIR}/generated/schemas)
endif()

# With a glm of another layout, a game must fail to compile.
foreach(macro IN ITEMS QUAT_DATA_WXYZ DEFAULT_ALIGNED_GENTYPES)
    add_test(NAME Consumer.RefusesGlm_${macro}
        COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -DGLM_FORCE_INTRINSICS -DGLM_FORCE_${macro}
            "-I$<JOIN:$<TARGET_PROPERTY:kiln_runtime,INCLUDE_DIRECTORIES>,;-I>"
            -x c++ ${PROJECT_SOURCE_DIR}/runtime/core/include/kiln/pose.hpp
        COMMAND_EXPAND_LISTS)
    set_tests_properties(Consumer.RefusesGlm_${macro} PROPERTIES PASS_REGULAR_EXPRESSION "kiln needs glm's default")
endforeach()

add_test(NAME Farm.BuildsOnADaskCluster COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/farm/run.sh)
set_tests_properties(Farm.BuildsOnADaskCluster PROPERTIES
    ENVIRONMENT "KILN_PROGRAM=$<TARGET_FILE:kiln>" SKIP_RETURN_CODE 77 TIMEOUT 600)

add_subdirectory(benchmarks)
add_subdirectory(fuzz)
