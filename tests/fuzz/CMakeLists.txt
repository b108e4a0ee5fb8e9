# Everywhere but in the fuzz preset it is only compiled, as it has no main.
add_library(kiln_fuzz_entry OBJECT entry.cpp)
kiln_compile_options(kiln_fuzz_entry)
target_include_directories(kiln_fuzz_entry PUBLIC ..)
target_link_libraries(kiln_fuzz_entry PUBLIC kiln_pipeline ${kiln_zstd})

if(KILN_SANITIZERS MATCHES "fuzzer")
    add_executable(kiln_fuzz seeds.cpp targets.cpp ../support/characters.cpp ../support/fixtures.cpp
        ../support/gltf_file.cpp ../support/old_fbx.cpp ../support/sample_files.cpp)
    add_dependencies(kiln_fuzz kiln_codecs)
    kiln_compile_options(kiln_fuzz)
    target_link_options(kiln_fuzz PRIVATE -fsanitize=fuzzer)
    target_link_libraries(kiln_fuzz PRIVATE kiln_fuzz_entry kiln_art_writers)
endif()
