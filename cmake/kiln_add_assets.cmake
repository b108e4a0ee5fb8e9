# kiln_add_assets(<target> SOURCE <folder> [OUTPUT <folder>] [PACK <file>] [EXCLUDE_FROM_ALL] [OPTIONS <flag>...])
#
# Adds a target that runs `kiln build`. SOURCE starts at the current source folder; OUTPUT and PACK start at the current
# binary folder, and OUTPUT is by default the target's name. The target's property KILN_OUTPUT is that folder.
# kiln finds out itself what has changed, so the target runs on every build and the sources need no listing.
#
# It runs the kiln that the variable KILN_EXECUTABLE names, as a cross-compiling project needs; else kiln::kiln.
function(kiln_add_assets target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "EXCLUDE_FROM_ALL" "SOURCE;OUTPUT;PACK" "OPTIONS")
    if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_SOURCE)
        message(FATAL_ERROR "kiln_add_assets(${target}) takes SOURCE <folder> [OUTPUT <folder>] [PACK <file>] "
            "[EXCLUDE_FROM_ALL] [OPTIONS <flag>...]")
    endif()
    if(KILN_EXECUTABLE)
        set(program "${KILN_EXECUTABLE}")
    elseif(TARGET kiln::kiln)
        set(program kiln::kiln)
    else()
        message(FATAL_ERROR "kiln_add_assets(${target}) has no kiln to run; set KILN_EXECUTABLE or KILN_BUILD_PIPELINE")
    endif()
    if(NOT DEFINED arg_OUTPUT)
        set(arg_OUTPUT "${target}")
    endif()
    get_filename_component(source "${arg_SOURCE}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
    get_filename_component(output "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    if(DEFINED arg_PACK)
        list(APPEND arg_OPTIONS --pack "${arg_PACK}")
    endif()
    set(all ALL)
    if(arg_EXCLUDE_FROM_ALL)
        set(all "")
    endif()
    add_custom_target(${target} ${all}
        COMMAND "${program}" build "${source}" -o "${output}" ${arg_OPTIONS}
        WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
        COMMENT "Cooking ${target}"
        USES_TERMINAL VERBATIM)
    set_target_properties(${target} PROPERTIES KILN_OUTPUT "${output}")
endfunction()
