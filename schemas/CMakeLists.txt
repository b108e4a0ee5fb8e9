set(generated ${PROJECT_BINARY_DIR}/generated)
set(schemas animation geometry level mesh model texture)
list(TRANSFORM schemas APPEND .fbs OUTPUT_VARIABLE sources)
list(TRANSFORM schemas REPLACE ".+" "${generated}/schemas/\\0_generated.h" OUTPUT_VARIABLE headers)

add_custom_command(
    OUTPUT ${headers}
    COMMAND flatbuffers::flatc --cpp --scoped-enums -o ${generated}/schemas ${sources}
    DEPENDS ${sources}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Generating code from the schemas")
add_custom_target(kiln_schema_headers DEPENDS ${headers})

add_library(kiln_schemas INTERFACE)
add_dependencies(kiln_schemas kiln_schema_headers)
target_include_directories(kiln_schemas SYSTEM INTERFACE ${generated})
target_link_libraries(kiln_schemas INTERFACE flatbuffers::flatbuffers)
