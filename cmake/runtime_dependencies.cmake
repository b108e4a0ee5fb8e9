# The libraries that the runtime needs. A project's own targets come first, and then installed packages. In a build of
# the runtime alone that is not to be installed, any that are still missing are fetched, and linked statically.
#
# It sets kiln_zstd, kiln_meshoptimizer and kiln_flatbuffers to targets, and kiln_xxhash_headers to a folder.
include(FetchContent)
find_package(Threads REQUIRED)

set(kiln_pinned_flatbuffers 25.12.19)
if(KILN_BUILD_PIPELINE OR KILN_INSTALL)
    set(how REQUIRED)
elseif(FETCHCONTENT_TRY_FIND_PACKAGE_MODE STREQUAL NEVER)
    set(how "")
else()
    set(how QUIET)
endif()

# Sets `result` to the first of the targets that exists, if need be after looking for a package of one of those names.
macro(kiln_find result names)
    foreach(searched IN ITEMS NO YES)
        foreach(target IN ITEMS ${ARGN})
            if(NOT ${result} AND TARGET ${target})
                set(${result} ${target})
            endif()
        endforeach()
        if(NOT ${result} AND NOT searched AND how)
            set(packages ${names})
            list(GET packages 0 package)
            find_package(${package} ${how} NAMES ${packages})
        endif()
    endforeach()
endmacro()

# Sets `sources` to the folder of a library. Its own build is not run, so its options and targets stay out of the game's.
function(kiln_fetch name repository tag)
    FetchContent_Declare(kiln_${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON
        GIT_SUBMODULES "" SOURCE_SUBDIR not-built)
    FetchContent_MakeAvailable(kiln_${name})
    set(sources ${kiln_${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

function(kiln_add_headers target folder)
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE ${folder})
endfunction()

function(kiln_add_static target folder)
    add_library(${target} STATIC ${ARGN})
    target_include_directories(${target} SYSTEM PUBLIC ${folder})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

kiln_find(kiln_glm glm glm::glm)
if(NOT kiln_glm)
    kiln_fetch(glm g-truc/glm 1.0.3)
    kiln_add_headers(glm::glm ${sources})
endif()

kiln_find(kiln_expected tl-expected tl::expected)
if(NOT kiln_expected)
    kiln_fetch(expected TartanLlama/expected v1.3.1)
    kiln_add_headers(tl::expected ${sources}/include)
endif()

# Of these two, the runtime needs only the decoders.
kiln_find(kiln_zstd zstd zstd::libzstd_shared zstd::libzstd_static libzstd_static libzstd_shared)
if(NOT kiln_zstd)
    kiln_fetch(zstd facebook/zstd v1.5.7)
    file(GLOB files ${sources}/lib/common/*.c ${sources}/lib/decompress/*.c)
    set(kiln_zstd kiln_fetched_zstd)
    kiln_add_static(${kiln_zstd} ${sources}/lib ${files})
    target_compile_definitions(${kiln_zstd} PRIVATE ZSTD_DISABLE_ASM)
endif()

kiln_find(kiln_meshoptimizer meshoptimizer meshoptimizer::meshoptimizer meshoptimizer)
if(NOT kiln_meshoptimizer)
    kiln_fetch(meshoptimizer zeux/meshoptimizer v1.0.1)
    set(kiln_meshoptimizer kiln_fetched_meshoptimizer)
    kiln_add_static(${kiln_meshoptimizer} ${sources}/src ${sources}/src/indexcodec.cpp ${sources}/src/vertexcodec.cpp)
endif()

if(how STREQUAL REQUIRED)
    find_path(KILN_XXHASH_HEADERS xxhash.h REQUIRED)
elseif(how)
    find_path(KILN_XXHASH_HEADERS xxhash.h)
endif()
set(kiln_xxhash_headers ${KILN_XXHASH_HEADERS})
if(NOT kiln_xxhash_headers)
    kiln_fetch(xxhash Cyan4973/xxHash v0.8.3)
    set(kiln_xxhash_headers ${sources})
endif()

# Generated code fits only the headers of the flatc that wrote it. Without a flatc that can run here, the code in
# schemas/generated is used, with the headers of its version.
if(how STREQUAL REQUIRED OR NOT CMAKE_CROSSCOMPILING)
    kiln_find(kiln_flatc "FlatBuffers;flatbuffers;Flatbuffers" flatbuffers::flatc)
endif()
if(how STREQUAL REQUIRED AND NOT kiln_flatc)
    # A cross build's libraries come without one, so it takes this machine's.
    find_program(KILN_FLATC flatc REQUIRED)
    set(kiln_flatc flatbuffers::flatc)
    add_executable(${kiln_flatc} IMPORTED GLOBAL)
    set_target_properties(${kiln_flatc} PROPERTIES IMPORTED_LOCATION ${KILN_FLATC})
endif()
if(kiln_flatc AND TARGET flatbuffers::flatbuffers)
    set(kiln_flatbuffers flatbuffers::flatbuffers)
else()
    set(kiln_flatc "")
    kiln_fetch(flatbuffers google/flatbuffers v${kiln_pinned_flatbuffers})
    set(kiln_flatbuffers kiln::flatbuffers_headers)
    kiln_add_headers(${kiln_flatbuffers} ${sources}/include)
endif()
