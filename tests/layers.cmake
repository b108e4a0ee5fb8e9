# Fails if a file under ROOT includes a header from a layer after its own. docs/architecture.md describes the layers.
cmake_minimum_required(VERSION 3.25)

set(layers
    runtime/core runtime/c runtime/world
    pipeline/base pipeline/os pipeline/source pipeline/settings pipeline/files pipeline/image
    pipeline/import pipeline/codecs pipeline/level
    pipeline/cook pipeline/cook/mesh pipeline/cook/lod pipeline/cook/scene pipeline/cook/animation pipeline/cook/texture
    pipeline/cook/collision pipeline/cook/model pipeline/cook/shadows pipeline/cook/level
    pipeline/export pipeline/diff pipeline/verify pipeline/pack pipeline/build
    tools/cli tools/kiln tools/editor/document
    runtime/render
    tools/kiln-gl/preview tools/kiln-gl/view tools/kiln-gl/render tools/kiln-gl/report tools/editor/ui)
set(include_folders
    runtime/core/include runtime/core/details runtime/core/src runtime/world/include runtime/world/details
    runtime/render/include pipeline tools)

# Sets `place` to the position in `layers` of the innermost one that holds `file`, or to -1.
function(find_layer file place)
    set(index -1)
    while(index EQUAL -1 AND file MATCHES "/")
        cmake_path(GET file PARENT_PATH file)
        list(FIND layers "${file}" index)
    endwhile()
    set(${place} ${index} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/runtime/*.?pp ${ROOT}/pipeline/*.?pp ${ROOT}/tools/*.?pp)
if(NOT files)
    message(FATAL_ERROR "There is no code under ${ROOT}")
endif()
list(REMOVE_ITEM files tools/kiln-gl/main.cpp)
foreach(file IN LISTS files)
    find_layer(${file} own)
    if(own EQUAL -1)
        message(SEND_ERROR "${file} is in no layer; add its folder to tests/layers.cmake")
    endif()
    cmake_path(GET file PARENT_PATH beside)
    file(STRINGS ${ROOT}/${file} lines REGEX "^# *include")
    foreach(line IN LISTS lines)
        string(REGEX REPLACE "^[^\"<]*[\"<]([^\">]*).*" "\\1" name "${line}")
        foreach(folder IN LISTS beside include_folders)
            cmake_path(SET header NORMALIZE ${folder}/${name})
            if(EXISTS ${ROOT}/${header} AND NOT IS_DIRECTORY ${ROOT}/${header})
                find_layer(${header} other)
                if(other GREATER own OR (file MATCHES "^runtime/" AND NOT header MATCHES "^runtime/"))
                    message(SEND_ERROR "${file} may not include ${header}")
                endif()
                break()
            endif()
        endforeach()
    endforeach()
endforeach()
