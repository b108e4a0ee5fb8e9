#pragma once

#include "cook/sealing.hpp"
#include "schemas/model_generated.h"
#include "source/source_material.hpp"

namespace kiln::pipeline {

/// Adds a node's, a material's or a placement's. With none, it adds no list.
[[nodiscard]] inline auto add_properties(flatbuffers::FlatBufferBuilder& builder,
                                         const std::vector<SourceProperty>& properties) {
    const auto add = [](flatbuffers::FlatBufferBuilder& to, const SourceProperty& property) {
        return schema::CreatePropertyDirect(to, property.name.c_str(),
                                            property.numbers.empty() ? property.text.c_str() : nullptr,
                                            property.numbers.empty() ? nullptr : &property.numbers);
    };
    return properties.empty() ? 0 : add_tables(builder, properties, add);
}

} // namespace kiln::pipeline
