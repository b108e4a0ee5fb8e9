add_executable(kiln
    kiln/build.cpp
    kiln/changes.cpp
    kiln/comparison.cpp
    kiln/console.cpp
    kiln/convert.cpp
    kiln/cook_flags.cpp
    kiln/cooked_tree.cpp
    kiln/cooking.cpp
    kiln/depfile.cpp
    kiln/describe.cpp
    kiln/diff.cpp
    kiln/export.cpp
    kiln/inspect.cpp
    kiln/main.cpp
    kiln/obj_writer.cpp
    kiln/pack.cpp
    kiln/prune.cpp
    kiln/reports.cpp
    kiln/source_check.cpp
    kiln/unpack.cpp
    kiln/verify.cpp)
add_executable(kiln::kiln ALIAS kiln)
kiln_compile_options(kiln)
kiln_precompile_headers(kiln)
target_compile_definitions(kiln PRIVATE KILN_VERSION="${PROJECT_VERSION}")
target_link_libraries(kiln PRIVATE kiln_pipeline CLI11::CLI11 nlohmann_json::nlohmann_json)
