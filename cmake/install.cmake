include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/kiln)
set(bundled_libraries ${CMAKE_INSTALL_LIBDIR}/kiln)
set(bundled_headers ${CMAKE_INSTALL_INCLUDEDIR}/kiln/bundled)

set_target_properties(kiln_runtime PROPERTIES EXPORT_NAME runtime)
set_target_properties(kiln_world PROPERTIES EXPORT_NAME world)
set_target_properties(kiln_c PROPERTIES EXPORT_NAME c)
set_target_properties(kiln_c_shared PROPERTIES EXPORT_NAME c_shared INSTALL_RPATH "$ORIGIN/kiln/codecs")
install(TARGETS kiln_runtime kiln_world kiln_c kiln_c_shared EXPORT kiln-targets
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY runtime/core/include/ runtime/c/include/ runtime/world/include/ TYPE INCLUDE)
install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/kiln FILES_MATCHING PATTERN *.fbs PATTERN generated EXCLUDE)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(KILN_BUILD_RENDER)
    set_target_properties(kiln_render PROPERTIES EXPORT_NAME render)
    install(TARGETS kiln_render EXPORT kiln-render-targets)
    install(EXPORT kiln-render-targets NAMESPACE kiln:: DESTINATION ${package_folder})
    install(DIRECTORY runtime/render/include/ TYPE INCLUDE)
    install(FILES cmake/kiln_find_graphics.cmake DESTINATION ${package_folder})
endif()

if(KILN_BUILD_PIPELINE)
    install(TARGETS kiln EXPORT kiln-targets RUNTIME_DEPENDENCY_SET needed)
    install(TARGETS kiln_codecs RUNTIME_DEPENDENCY_SET needed LIBRARY DESTINATION ${CMAKE_INSTALL_BINDIR})
    set(programs kiln kiln_codecs)
    if(KILN_BUILD_RENDER)
        install(TARGETS kiln-gl RUNTIME_DEPENDENCY_SET needed)
        list(APPEND programs kiln-gl)
    endif()
    install(PROGRAMS tools/farm/kiln_farm.py TYPE BIN RENAME kiln-farm)
    if(KILN_BUNDLE_LIBRARIES)
        file(RELATIVE_PATH to_libraries /prefix/${CMAKE_INSTALL_BINDIR} /prefix/${bundled_libraries})
        set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/${to_libraries}")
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
        # Those that a game links are in folders of their own, so that it gets no others in place of the system's.
        install(CODE "
            set(folder \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${bundled_libraries}\")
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
                \"\${folder}/libvulkan*\")
            foreach(copy IN LISTS copies)
                file(CREATE_LINK ../\${copy} \"\${folder}/graphics/\${copy}\" SYMBOLIC)
            endforeach()")
    else()
        set_target_properties(${programs} PROPERTIES INSTALL_RPATH "${CMAKE_BUILD_RPATH}"
            INSTALL_RPATH_USE_LINK_PATH ON)
        set_target_properties(kiln_c_shared PROPERTIES INSTALL_RPATH "${CMAKE_BUILD_RPATH}")
    endif()
endif()

if(KILN_BUNDLE_LIBRARIES)
    find_path(KILN_GLM_HEADERS glm/glm.hpp REQUIRED)
    find_path(KILN_EXPECTED_HEADERS tl/expected.hpp REQUIRED)
    install(DIRECTORY ${KILN_GLM_HEADERS}/glm DESTINATION ${bundled_headers}/glm)
    install(FILES ${KILN_EXPECTED_HEADERS}/tl/expected.hpp DESTINATION ${bundled_headers}/tl-expected/tl)
    if(KILN_BUILD_RENDER)
        file(GLOB imgui_headers ${KILN_imgui_HEADERS}/imgui.h ${KILN_imgui_HEADERS}/imconfig.h)
        install(FILES ${imgui_headers} DESTINATION ${bundled_headers}/imgui)
    endif()
endif()

install(EXPORT kiln-targets NAMESPACE kiln:: DESTINATION ${package_folder})
configure_package_config_file(cmake/kiln-config.cmake.in kiln-config.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(kiln-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/kiln-config.cmake ${PROJECT_BINARY_DIR}/kiln-config-version.cmake
    cmake/kiln_add_assets.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_PACKAGE_FILE_NAME kiln-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
    include(CPack)
endif()
