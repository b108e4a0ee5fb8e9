set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(KILN_CCACHE ccache)
if(KILN_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # The base folder lets checkouts in different places share their hits.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
        CCACHE_SLOPPINESS=pch_defines,time_macros ${KILN_CCACHE})
endif()

# Gives a target the flags that all of kiln's code is compiled with.
function(kiln_compile_options target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
        $<$<BOOL:${KILN_WARNINGS_AS_ERRORS}>:-Werror>
        # A fused multiply-add rounds differently, which would make cooked bytes depend on the CPU.
        -ffp-contract=off -fno-math-errno)
    # Each library that a program names is loaded at its start, used or not.
    target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
    if(KILN_SANITIZERS)
        target_compile_options(${target} PRIVATE
            -fsanitize=${KILN_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        # At -Og, GCC cannot inline what xxHash says that it must.
        target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS XXH_NO_INLINE_HINTS=1)
        target_link_options(${target} PUBLIC -fsanitize=${KILN_SANITIZERS})
    endif()
endfunction()

# Precompiles the headers that nearly every file of the pipeline, the tools and the tests reads, and any further ones.
function(kiln_precompile_headers target)
    target_precompile_headers(${target} PRIVATE
        <algorithm> <filesystem> <functional> <map> <optional> <span> <string> <unordered_map> <vector>
        <fmt/core.h> <glm/glm.hpp> <glm/gtc/quaternion.hpp> ${ARGN})
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
endfunction()

# kiln_add_sources(TARGET [WHOLE] FOLDER...)
# Adds every .cpp file under the given folders to a target. Unless KILN_UNITY_BUILD is off, the files of each folder
# are compiled as one unit, so that their headers are read and their templates instantiated once. With WHOLE, the
# subfolders of a given folder are in its unit too. Names in anonymous namespaces must differ within a unit.
function(kiln_add_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 "" WHOLE "" "")
    foreach(top IN LISTS _UNPARSED_ARGUMENTS)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${top}/*.cpp)
        target_sources(${target} PRIVATE ${sources})
        foreach(source IN LISTS sources)
            cmake_path(NORMAL_PATH source)
            cmake_path(GET source PARENT_PATH folder)
            if(_WHOLE)
                set(folder ${top})
            endif()
            string(MAKE_C_IDENTIFIER ${folder} group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endforeach()
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${KILN_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
endfunction()
