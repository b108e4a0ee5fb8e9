# The libraries whose own builds do not serve. libraries.sh gives SOURCES, which holds each one's folder.
cmake_minimum_required(VERSION 3.25)
project(kiln_windows_libraries LANGUAGES C CXX)

# Debian's source lacks the files that zlib's own build wants for Windows.
file(GLOB zlib_sources ${SOURCES}/zlib/*.c)
add_library(z ${zlib_sources})
target_include_directories(z PUBLIC ${SOURCES}/zlib)
install(FILES ${SOURCES}/zlib/zconf.h ${SOURCES}/zlib/zlib.h TYPE INCLUDE)
file(WRITE ${PROJECT_BINARY_DIR}/zlib.pc "Name: zlib\nDescription:\nVersion: 1.2\nLibs: -L${CMAKE_INSTALL_PREFIX}/lib -lz\n")

# Assimp needs it.
add_library(minizip ${SOURCES}/zlib/contrib/minizip/ioapi.c ${SOURCES}/zlib/contrib/minizip/unzip.c)
target_link_libraries(minizip PRIVATE z)
install(FILES ${SOURCES}/zlib/contrib/minizip/ioapi.h ${SOURCES}/zlib/contrib/minizip/unzip.h TYPE INCLUDE)
file(WRITE ${PROJECT_BINARY_DIR}/minizip.pc "Name: minizip\nDescription:\nVersion: 1.1\nLibs: -L${CMAKE_INSTALL_PREFIX}/lib -lminizip\n")
install(FILES ${PROJECT_BINARY_DIR}/minizip.pc ${PROJECT_BINARY_DIR}/zlib.pc DESTINATION lib/pkgconfig)

file(GLOB imgui_sources ${SOURCES}/imgui/*.cpp)
add_library(imgui ${imgui_sources})
file(GLOB imgui_headers ${SOURCES}/imgui/*.h)
install(FILES ${imgui_headers} DESTINATION include/imgui)

# Its own build wants the libraries of its command too.
file(GLOB astcenc_sources ${SOURCES}/astc-encoder/Source/astcenc_*.cpp)
add_library(astcenc ${astcenc_sources})
target_compile_definitions(astcenc PRIVATE ASTCENC_SSE=20 ASTCENC_AVX=0 ASTCENC_POPCNT=0 ASTCENC_F16C=0 ASTCENC_NEON=0
    ASTCENC_SVE=0)
install(FILES ${SOURCES}/astc-encoder/Source/astcenc.h TYPE INCLUDE)

# Of ICU's 30 MB of data, kiln needs the names of the encodings and the table of Windows-1252.
set(icu ${SOURCES}/icu/source)
file(GLOB archive ${icu}/data/in/icudt*l.dat)
cmake_path(GET archive STEM package)
string(REGEX REPLACE "l$" "" symbol ${package})
file(WRITE ${PROJECT_BINARY_DIR}/items.txt "cnvalias.icu\nibm-5348_P100-1997.cnv\n")
add_custom_command(OUTPUT ${package}_dat.c
    COMMAND /usr/sbin/icupkg --extract items.txt ${archive}
    COMMAND /usr/sbin/icupkg --type l --add items.txt new ${package}.dat
    COMMAND /usr/sbin/genccode ${package}.dat)
add_library(icudata ${PROJECT_BINARY_DIR}/${package}_dat.c)
file(GLOB icu_sources ${icu}/common/*.cpp)
add_library(icuuc ${icu_sources})
target_include_directories(icudata PRIVATE ${icu}/common)
target_include_directories(icuuc PRIVATE ${icu}/common)
target_compile_definitions(icudata PRIVATE U_STATIC_IMPLEMENTATION ${package}_dat=${symbol}_dat)
target_compile_definitions(icuuc PRIVATE U_COMMON_IMPLEMENTATION U_STATIC_IMPLEMENTATION
    UCONFIG_NO_BREAK_ITERATION=1 UCONFIG_NO_FILE_IO=1 UCONFIG_NO_IDNA=1 UCONFIG_NO_SERVICE=1)
install(DIRECTORY ${icu}/common/unicode TYPE INCLUDE)

install(TARGETS astcenc icudata icuuc imgui minizip z)
