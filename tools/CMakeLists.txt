add_executable(kiln
    kiln/build.cpp
    kiln/console.cpp
    kiln/convert.cpp
    kiln/describe.cpp
    kiln/export.cpp
    kiln/inspect.cpp
    kiln/main.cpp
    kiln/obj_writer.cpp
    kiln/verify.cpp)
kiln_compile_options(kiln)
kiln_precompile_headers(kiln)
target_compile_definitions(kiln PRIVATE KILN_VERSION="${PROJECT_VERSION}")
target_link_libraries(kiln PRIVATE kiln_pipeline CLI11::CLI11 nlohmann_json::nlohmann_json)
