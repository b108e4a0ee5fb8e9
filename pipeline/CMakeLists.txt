add_library(kiln_pipeline STATIC)
kiln_add_sources(kiln_pipeline base os source settings files image import level cook export diff verify pack build)
# It compiles xxHash into itself, which must be that header's first use.
set_source_files_properties(os/hash_file.cpp import/fbx/arrays.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
kiln_compile_options(kiln_pipeline)
kiln_precompile_headers(kiln_pipeline)
target_include_directories(kiln_pipeline PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kiln_pipeline
    PUBLIC kiln::world kiln_format_details kiln_world_details fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE
        assimp::assimp CURL::libcurl FastFloat::fast_float ICU::uc JPEG::JPEG meshoptimizer::meshoptimizer
        kiln::utf8proc PNG::PNG pugixml::pugixml spdlog::spdlog TBB::tbb ZLIB::ZLIB
        ${kiln_zstd} ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Windows>:psapi>)
target_include_directories(kiln_pipeline SYSTEM PRIVATE ${kiln_xxhash_headers} PUBLIC ${KILN_TOML_HEADERS})

# The codecs that few files need. They are loaded on first use, from beside the program; see os/codec_module.hpp.
if(WIN32)
    add_library(kiln_codecs STATIC)
    target_link_libraries(kiln_pipeline PRIVATE kiln_codecs)
else()
    add_library(kiln_codecs MODULE)
    set_target_properties(kiln_codecs PROPERTIES
        OUTPUT_NAME kiln-codecs PREFIX "" SUFFIX .so LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()
kiln_add_sources(kiln_codecs codecs)
kiln_compile_options(kiln_codecs)
target_include_directories(kiln_codecs PRIVATE $<TARGET_PROPERTY:kiln_pipeline,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(kiln_codecs PRIVATE $<TARGET_PROPERTY:kiln_pipeline,INTERFACE_COMPILE_DEFINITIONS>)
target_link_libraries(kiln_codecs PRIVATE draco::draco fmt::fmt OpenEXR::OpenEXR kiln::qhull TIFF::TIFF kiln::webp)
if(TARGET kiln_astcenc)
    target_link_libraries(kiln_codecs PRIVATE kiln_astcenc)
endif()
if(NOT KILN_SANITIZERS)
    target_link_options(kiln_codecs PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--no-undefined>)
endif()

# The part of kiln's fingerprint that is known before it runs: all code that can change a cooked byte, and how it is built.
file(GLOB_RECURSE code CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    *.cpp *.hpp ../runtime/core/*.cpp ../runtime/core/*.hpp ../runtime/world/*.cpp ../runtime/world/*.hpp
    ../schemas/*.fbs ../cmake/compiler.cmake)
list(JOIN code "\n" names)
list(TRANSFORM code PREPEND ${PROJECT_SOURCE_DIR}/)
set(digest ${PROJECT_BINARY_DIR}/generated/code_digest.h)
file(CONFIGURE OUTPUT ${digest}.list CONTENT "${names}")
add_custom_command(
    OUTPUT ${digest}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${digest} -DLIST=${digest}.list -DROOT=${PROJECT_SOURCE_DIR}
        "-DFACTS=${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${JPEG_VERSION} ${FastFloat_VERSION} ${draco_VERSION} ${pugixml_VERSION} ${TIFF_VERSION_STRING} ${webp_VERSION} ${OpenEXR_VERSION} ${qhull_VERSION} ${kiln_astcenc_version}"
        -P ${PROJECT_SOURCE_DIR}/cmake/code_digest.cmake
    DEPENDS ${code} ${digest}.list ${PROJECT_SOURCE_DIR}/cmake/code_digest.cmake
    COMMENT "Taking the code's fingerprint"
    VERBATIM)
add_custom_target(kiln_code_digest DEPENDS ${digest})
add_dependencies(kiln_pipeline kiln_code_digest)
