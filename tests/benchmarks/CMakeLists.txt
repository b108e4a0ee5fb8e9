add_executable(kiln_import_benchmark import_benchmark.cpp)
kiln_compile_options(kiln_import_benchmark)
target_include_directories(kiln_import_benchmark PRIVATE ..)
target_link_libraries(kiln_import_benchmark PRIVATE kiln_pipeline kiln_art_writers assimp::assimp benchmark::benchmark)

add_executable(kiln_build_benchmark build_benchmark.cpp)
kiln_compile_options(kiln_build_benchmark)
target_compile_definitions(kiln_build_benchmark PRIVATE
    KILN_PROGRAM="$<TARGET_FILE:kiln>" KILN_NINJA="${CMAKE_MAKE_PROGRAM}")
target_link_libraries(kiln_build_benchmark PRIVATE kiln_pipeline kiln_art_writers)
add_dependencies(kiln_build_benchmark kiln)
