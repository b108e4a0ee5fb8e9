add_library(kiln_schemas INTERFACE)
target_link_libraries(kiln_schemas INTERFACE ${kiln_flatbuffers})
if(NOT kiln_flatc)
    target_include_directories(kiln_schemas SYSTEM INTERFACE generated)
    return()
endif()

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
add_dependencies(kiln_schemas kiln_schema_headers)
target_include_directories(kiln_schemas SYSTEM INTERFACE ${generated})

# Run this on the pinned stack after a change to a schema.
add_custom_target(kiln_update_generated DEPENDS kiln_schema_headers
    COMMAND ${CMAKE_COMMAND} -E copy ${headers} ${CMAKE_CURRENT_SOURCE_DIR}/generated/schemas)
