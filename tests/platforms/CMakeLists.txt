# The tests of the runtime that need none of the pipeline, for a cross build. runtime.sh configures it.
cmake_minimum_required(VERSION 3.25)
project(kiln_platform_tests LANGUAGES C CXX)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)

set(KILN_BUILD_PIPELINE OFF)
set(KILN_BUILD_RENDER OFF)
add_subdirectory(${root} kiln EXCLUDE_FROM_ALL)

# These spend their time in the code that they test, so optimising them would only slow the build.
set(CMAKE_CXX_FLAGS_RELEASE "")
set(gtest_disable_pthreads ${EMSCRIPTEN} CACHE BOOL "")
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
add_executable(kiln_platform_tests)
file(GLOB sources CONFIGURE_DEPENDS ${root}/tests/runtime/standalone/*.cpp)
if(EMSCRIPTEN)
    # This build has no threads.
    list(FILTER sources EXCLUDE REGEX "/(cache|views)_test.cpp$")
endif()
target_sources(kiln_platform_tests PRIVATE ${sources})
set_target_properties(kiln_platform_tests PROPERTIES UNITY_BUILD ON)
target_include_directories(kiln_platform_tests PRIVATE ${root}/tests)
target_compile_definitions(kiln_platform_tests PRIVATE KILN_SOURCE_DIR="${root}")
target_compile_options(kiln_platform_tests PRIVATE $<$<BOOL:${MINGW}>:-Wa,-mbig-obj>)
target_link_libraries(kiln_platform_tests PRIVATE kiln::world kiln_format_details gmock gtest_main)

add_executable(player ${root}/tests/consumer/player.c)
target_link_libraries(player PRIVATE kiln::c)

if(EMSCRIPTEN)
    foreach(program IN ITEMS kiln_platform_tests player)
        target_link_options(${program} PRIVATE -O0 -sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sEXIT_RUNTIME)
    endforeach()
    add_subdirectory(${root}/samples/web web)
endif()
