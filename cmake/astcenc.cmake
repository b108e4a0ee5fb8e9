# Arm's ASTC encoder is optional. If it is found, this sets the target kiln_astcenc and kiln_astcenc_version.
option(KILN_WITH_ASTCENC "Cook and show ASTC textures, if astcenc is found" ON)
if(NOT KILN_WITH_ASTCENC)
    return()
endif()

# kilnw unpacks Debian's package for the pinned stack, whose compiler must not see the system's other headers.
file(GLOB library_hints "$ENV{KILN_ASTCENC_PREFIX}/lib/*-linux-gnu")
if(DEFINED ENV{KILN_PINNED_PREFIX})
    set(only_hints NO_DEFAULT_PATH)
endif()
find_path(KILN_ASTCENC_HEADERS astcenc.h HINTS "$ENV{KILN_ASTCENC_PREFIX}/include" ${only_hints})
find_library(KILN_ASTCENC_LIBRARY astcenc HINTS ${library_hints} ${only_hints})
if(KILN_ASTCENC_HEADERS AND KILN_ASTCENC_LIBRARY)
    # The arguments of this function differ between releases.
    include(CheckCXXSourceCompiles)
    set(CMAKE_REQUIRED_INCLUDES ${KILN_ASTCENC_HEADERS})
    set(CMAKE_REQUIRED_LIBRARIES ${KILN_ASTCENC_LIBRARY})
    set(CMAKE_REQUIRED_DEFINITIONS -DASTCENC_DYNAMIC_LIBRARY)
    check_cxx_source_compiles("#include <astcenc.h>
        int main() { return astcenc_context_alloc(nullptr, 1, nullptr); }" KILN_ASTCENC_WORKS)
    unset(CMAKE_REQUIRED_DEFINITIONS)
    unset(CMAKE_REQUIRED_INCLUDES)
    unset(CMAKE_REQUIRED_LIBRARIES)
endif()
if(NOT KILN_ASTCENC_WORKS)
    message(WARNING "No usable astcenc was found, so this kiln will refuse the ASTC formats")
    return()
endif()

add_library(kiln_astcenc INTERFACE IMPORTED)
target_include_directories(kiln_astcenc INTERFACE ${KILN_ASTCENC_HEADERS})
target_link_libraries(kiln_astcenc INTERFACE ${KILN_ASTCENC_LIBRARY})
target_compile_definitions(kiln_astcenc INTERFACE ASTCENC_DYNAMIC_LIBRARY KILN_HAS_ASTCENC)
# The library has no call that tells its version, but its file's name has it.
file(REAL_PATH ${KILN_ASTCENC_LIBRARY} astcenc_file)
cmake_path(GET astcenc_file FILENAME kiln_astcenc_version)
cmake_path(GET astcenc_file PARENT_PATH kiln_astcenc_folder)
