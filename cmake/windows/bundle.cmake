# What a game needs to link the static libraries, and the licences of all that is in the programs. With vcpkg, its own
# X_VCPKG_APPLOCAL_DEPS_INSTALL copies any DLLs.
if(KILN_BUNDLE_LIBRARIES AND KILN_TARGET_PREFIX)
    set(libraries ${KILN_TARGET_PREFIX}/lib)
    install(FILES ${libraries}/libmeshoptimizer.a ${libraries}/libzstd.a DESTINATION ${bundled_libraries}/codecs)
    if(KILN_BUILD_RENDER)
        install(FILES ${libraries}/libepoxy.a ${libraries}/libimgui.a DESTINATION ${bundled_libraries}/graphics)
        install(FILES ${libraries}/libglfw3.a DESTINATION ${bundled_libraries}/graphics RENAME libglfw.a)
    endif()
    install(DIRECTORY ${KILN_TARGET_PREFIX}/share/licenses TYPE DOC)
endif()
