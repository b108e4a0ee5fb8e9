add_library(kiln_c STATIC)
add_library(kiln::c ALIAS kiln_c)
kiln_add_sources(kiln_c src)
set_target_properties(kiln_c PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(kiln_c PRIVATE kiln::runtime)

add_library(kiln_c_shared SHARED shared/operator_new.cpp $<TARGET_OBJECTS:kiln_c>)
add_library(kiln::c_shared ALIAS kiln_c_shared)
file(STRINGS include/kiln/kiln.h api_version REGEX "^#define KILN_API_VERSION")
string(REGEX MATCH "[0-9]+" api_version "${api_version}")
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/shared/exports.map)
set_target_properties(kiln_c_shared PROPERTIES OUTPUT_NAME kiln SOVERSION ${api_version} LINK_DEPENDS ${exports}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(kiln_c_shared PRIVATE kiln::runtime)
target_link_options(kiln_c_shared PRIVATE LINKER:--version-script=${exports})
if(KILN_SANITIZERS)
    # They replace operator new themselves.
    set_source_files_properties(shared/operator_new.cpp PROPERTIES HEADER_FILE_ONLY ON)
else()
    target_link_options(kiln_c_shared PRIVATE -static-libstdc++ -static-libgcc LINKER:--no-undefined,--gc-sections)
endif()

foreach(target IN ITEMS kiln_c kiln_c_shared)
    kiln_compile_options(${target})
    # A program in C has no use for a C++ standard.
    set_target_properties(${target} PROPERTIES INTERFACE_COMPILE_FEATURES "" EXCLUDE_FROM_ALL $<NOT:$<OR:$<BOOL:${PROJECT_IS_TOP_LEVEL}>,$<BOOL:${KILN_INSTALL}>>>)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
endforeach()
