#pragma once

#include "device.hpp"
#include "shader_interface.hpp"

namespace kiln::render {

struct PreparedMaterial {
    Slice block;
    std::array<GLuint, texture_role_count> textures{};
    std::array<GLuint, texture_role_count> samplers{};
    /// These three are used only if the variant is extended.
    Slice extensions;
    std::array<GLuint, drawn_extension_count> extension_textures{};
    std::array<GLuint, drawn_extension_count> extension_samplers{};
    Variant variant;
    bool two_sided = false;
};

/// A draw list for the camera or for one shadow map, with what the GPU needs of it.
struct PreparedView {
    DrawList list;
    glm::mat4 to_clip{1.0F};
    /// Left, bottom, width and height.
    glm::ivec4 viewport{0};

    Slice block;
    Slice matrices;
    /// For each copy, the result of `firsts_of`.
    Slice firsts;
    Slice bones;
    Slice morph_weights;
    std::vector<PreparedMaterial> materials;

    /// Returns a copy's first bone and first morph weight.
    [[nodiscard]] glm::uvec2 firsts_of(std::size_t copy) const {
        return {list.first_bones()[copy], list.first_weights()[copy]};
    }
    /// Names its meshes and textures to video memory. `pass` is what all its programs share.
    void want(VideoMemory& memory, const Variant& pass) const;
    /// Once that has settled.
    void prepare(Device& device, const Variant& pass);
    /// Returns whether a material needs a copy of the opaque scene.
    [[nodiscard]] bool refracts() const;
};

} // namespace kiln::render
