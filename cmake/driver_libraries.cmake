# A graphics driver loads libdrm, X11, Wayland and the like by name, and may need newer ones than a pinned stack has.
# So a program looks for these in the system's folders first, and takes the stack's only if the system has none.
set(kiln_driver_libraries "^lib(drm|EGL|expat|ffi|gbm|GL|OpenGL|udev|vulkan|wayland|X[a-z1]|xcb|xkb)")
set(kiln_system_folders /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu /usr/lib64 /usr/lib)

if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL Linux AND EXISTS "${CMAKE_BUILD_RPATH}/libEGL.so.1")
    # The stack's libraries look beside themselves first, so the others are linked into a folder that lacks these.
    set(links ${PROJECT_BINARY_DIR}/lib/stack)
    file(REMOVE_RECURSE ${links})
    file(MAKE_DIRECTORY ${links})
    file(GLOB names RELATIVE ${CMAKE_BUILD_RPATH} ${CMAKE_BUILD_RPATH}/lib*.so*)
    list(FILTER names EXCLUDE REGEX ${kiln_driver_libraries})
    foreach(name IN LISTS names)
        file(CREATE_LINK ${CMAKE_BUILD_RPATH}/${name} ${links}/${name} SYMBOLIC)
    endforeach()
    set(kiln_search_path ${links} ${kiln_system_folders} ${CMAKE_BUILD_RPATH})
endif()
