#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/bytes.hpp"

namespace kiln::pipeline::gltf {

struct DracoMesh {
    struct Attribute {
        std::size_t components = 0;
        /// For each vertex in turn. Integers are converted, but not normalised.
        std::vector<float> values;
    };

    std::size_t vertex_count = 0;
    std::vector<std::uint32_t> indices;
    /// By their unique ids.
    std::map<std::size_t, Attribute> attributes;
};

/// This is in the module of codecs; see os/codec_module.hpp.
extern "C" void kiln_decode_draco(ByteSpan bytes, DracoMesh& result);

} // namespace kiln::pipeline::gltf
