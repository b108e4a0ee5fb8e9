# Installs copies of the shared libraries that the programs need.
file(RELATIVE_PATH to_libraries /prefix/${CMAKE_INSTALL_BINDIR} /prefix/${bundled_libraries})
set_target_properties(${programs} PROPERTIES
    INSTALL_RPATH "$ORIGIN/${to_libraries};${kiln_system_folders};$ORIGIN/${to_libraries}/fallback")
# The older kind of search path also holds for what the libraries themselves need.
set_property(TARGET ${programs} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
install(CODE "if(POLICY CMP0207)\n cmake_policy(SET CMP0207 NEW)\n endif()")
# The pinned ImGui needs an SDL 2 that opens SDL 3 when it starts.
if(KILN_BUILD_RENDER AND EXISTS "${CMAKE_BUILD_RPATH}/libSDL3.so.0")
    add_library(kiln_sdl3 SHARED IMPORTED)
    set_target_properties(kiln_sdl3 PROPERTIES IMPORTED_LOCATION "${CMAKE_BUILD_RPATH}/libSDL3.so.0")
    file(REAL_PATH "${CMAKE_BUILD_RPATH}/libSDL3.so.0" real_sdl3)
    install(IMPORTED_RUNTIME_ARTIFACTS kiln_sdl3 RUNTIME_DEPENDENCY_SET needed DESTINATION ${bundled_libraries})
    install(FILES ${real_sdl3} DESTINATION ${bundled_libraries})
endif()
# All but the C library, which belongs with the system's loader.
install(RUNTIME_DEPENDENCY_SET needed DESTINATION ${bundled_libraries}
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util)\\.so"
    DIRECTORIES ${CMAKE_BUILD_RPATH} ${kiln_astcenc_folder})
# The licences of those, and of the libraries that are compiled into the programs.
install(CODE "
    set(folder \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${bundled_libraries}\")
    file(GLOB files RELATIVE \"\${folder}\" \"\${folder}/lib*\")
    list(APPEND files CLI/CLI.hpp fast_float/fast_float.h flatbuffers/flatbuffers.h glm/glm.hpp imgui.h
        nlohmann/json.hpp pugixml.hpp tl/expected.hpp toml++/toml.h xxhash.h)
    set(licences \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_DOCDIR}/licenses\")
    set(conda_prefix \"${CMAKE_BUILD_RPATH}/..\")
    set(astcenc_prefix \"${KILN_ASTCENC_HEADERS}/..\")")
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/install_licences.cmake)
# See driver_libraries.cmake.
install(CODE "
    file(MAKE_DIRECTORY \"\${folder}/fallback\")
    file(GLOB copies RELATIVE \"\${folder}\" \"\${folder}/lib*\")
    list(FILTER copies INCLUDE REGEX \"${kiln_driver_libraries}\")
    foreach(copy IN LISTS copies)
        file(RENAME \"\${folder}/\${copy}\" \"\${folder}/fallback/\${copy}\")
    endforeach()")
# Those that a game links are in folders of their own, so that it gets no others in place of the system's.
install(CODE "
    file(MAKE_DIRECTORY \"\${folder}/cxx\" \"\${folder}/codecs\")
    file(CREATE_LINK ../libstdc++.so.6 \"\${folder}/cxx/libstdc++.so.6\" SYMBOLIC)
    foreach(name IN ITEMS $<TARGET_SONAME_FILE_NAME:meshoptimizer::meshoptimizer> $<TARGET_SONAME_FILE_NAME:zstd::libzstd_shared>)
        file(CREATE_LINK ../\${name} \"\${folder}/codecs/\${name}\" SYMBOLIC)
    endforeach()")
foreach(file IN LISTS kiln_graphics_files)
    if(file MATCHES "\\.a$")
        install(FILES ${file} DESTINATION ${bundled_libraries}/graphics)
    else()
        cmake_path(GET file FILENAME name)
        install(CODE "
            file(MAKE_DIRECTORY \"\${folder}/graphics\")
            file(GLOB copies RELATIVE \"\${folder}\" \"\${folder}/${name}*\")
            list(GET copies 0 copy)
            file(CREATE_LINK ../\${copy} \"\${folder}/graphics/\${copy}\" SYMBOLIC)")
    endif()
endforeach()
# The pinned ImGui has back ends for SDL and Vulkan built in.
install(CODE "
    file(GLOB copies RELATIVE \"\${folder}\" \"\${folder}/libSDL*\" \"\${folder}/libiconv*\"
        \"\${folder}/fallback/libvulkan*\")
    foreach(copy IN LISTS copies)
        cmake_path(GET copy FILENAME name)
        file(CREATE_LINK ../\${copy} \"\${folder}/graphics/\${name}\" SYMBOLIC)
    endforeach()")
