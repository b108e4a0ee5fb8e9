set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(KILN_CCACHE ccache)
if(KILN_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER AND NOT MSVC)
    # The base folder lets checkouts in different places share their hits.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
        CCACHE_SLOPPINESS=pch_defines,time_macros ${KILN_CCACHE})
endif()

# Every flag that a target asks for by its purpose. A fused multiply-add rounds differently, which would make cooked
# bytes depend on the CPU, so no compiler may form one by itself.
if(MSVC)
    # MSVC has warnings that the tested compilers lack, so KILN_WARNINGS_AS_ERRORS does not apply to it.
    set(kiln_flags /W3 /permissive- /utf-8 /bigobj /Zc:__cplusplus /fp:precise
        $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor> $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
    set(kiln_flags_avx2 /arch:AVX2)
    set(kiln_flags_small /O1)
    set(kiln_flags_no_rtti /GR-)
elseif(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    set(kiln_flags
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
        $<$<BOOL:${KILN_WARNINGS_AS_ERRORS}>:-Werror> -ffp-contract=off -fno-math-errno)
    set(kiln_flags_avx2 -mavx2)
    set(kiln_flags_small -Os)
    set(kiln_flags_unrolled -O3)
    set(kiln_flags_unoptimised -O0)
    set(kiln_flags_no_exceptions -fno-exceptions)
    set(kiln_flags_no_rtti -fno-rtti)
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # GCC does not align the stack to 32 bytes on Windows, but still moves vectors as if it did.
        list(APPEND kiln_flags -Wa,-mbig-obj -Wa,-muse-unaligned-vector-move)
        # It also counts on the registers that its own copy of an inline function leaves alone, though the linker may
        # take another file's copy.
        list(APPEND kiln_flags -fno-ipa-ra)
    elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
        # As on x86.
        list(APPEND kiln_flags -fsigned-char)
    elseif(EMSCRIPTEN AND KILN_WASM_SIMD)
        list(APPEND kiln_flags -msimd128)
    endif()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/driver_libraries.cmake)

# Gives a target the flags that all of kiln's code is compiled with.
function(kiln_compile_options target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_compile_options(${target} PRIVATE ${kiln_flags})
    if(WIN32)
        target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
    endif()
    # Each library that a program names is loaded at its start, used or not.
    target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
    get_target_property(type ${target} TYPE)
    if(kiln_search_path AND type STREQUAL EXECUTABLE)
        set_target_properties(${target} PROPERTIES BUILD_RPATH "${kiln_search_path}")
        target_link_options(${target} PRIVATE LINKER:--disable-new-dtags LINKER:-rpath-link,${CMAKE_BUILD_RPATH})
    elseif(WIN32 AND type STREQUAL EXECUTABLE)
        # The limits on nesting allow for a stack of 8 MB, as Linux gives.
        if(MSVC)
            target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/windows/program.manifest)
            target_link_options(${target} PRIVATE /STACK:8388608)
        else()
            target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/windows/program.rc)
            target_link_options(${target} PRIVATE LINKER:--stack,8388608)
        endif()
    endif()
    if(KILN_SANITIZERS AND NOT MSVC)
        target_compile_options(${target} PRIVATE
            -fsanitize=${KILN_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        # At -Og, GCC cannot inline what xxHash says that it must.
        target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS XXH_NO_INLINE_HINTS=1)
        target_link_options(${target} PUBLIC -fsanitize=${KILN_SANITIZERS})
    endif()
endfunction()

# Precompiles the headers that nearly every file of the pipeline, the tools and the tests reads, and any further ones.
function(kiln_precompile_headers target)
    set(headers <algorithm> <functional> <map> <optional> <span> <string> <unordered_map> <vector>
        <fmt/core.h> <glm/glm.hpp> <glm/gtc/quaternion.hpp> ${ARGN})
    target_precompile_headers(${target} PRIVATE ${headers})
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpch-preprocess>)
endfunction()

# kiln_add_sources(TARGET [WHOLE] FOLDER...)
# Adds every .cpp file under the given folders to a target, except those named *_posix.cpp or *_windows.cpp for another
# system. Unless KILN_UNITY_BUILD is off, the files of each folder are compiled as one unit, so that their headers are
# read and their templates instantiated once. With WHOLE, the subfolders of a given folder are in its unit too. Names in
# anonymous namespaces must differ within a unit.
function(kiln_add_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 "" WHOLE "" "")
    foreach(top IN LISTS _UNPARSED_ARGUMENTS)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${top}/*.cpp)
        if(WIN32)
            list(FILTER sources EXCLUDE REGEX "_posix(_test)?.cpp$")
        else()
            list(FILTER sources EXCLUDE REGEX "_windows(_test)?.cpp$")
        endif()
        target_sources(${target} PRIVATE ${sources})
        foreach(source IN LISTS sources)
            cmake_path(NORMAL_PATH source)
            cmake_path(GET source PARENT_PATH folder)
            if(_WHOLE)
                set(folder ${top})
            endif()
            string(MAKE_C_IDENTIFIER ${folder} group)
            # The macros of windows.h are kept away from all other code.
            if(source MATCHES "_windows(_test)?.cpp$")
                string(APPEND group _windows)
            endif()
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endforeach()
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${KILN_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
endfunction()
