#pragma once

#include <array>
#include <map>

#include "gl.hpp"
#include "kiln/material.hpp"

namespace kiln::render {

class Samplers {
public:
    Samplers();

    void set_anisotropy(float anisotropy);

    /// Makes the sampler when it is first asked for.
    [[nodiscard]] GLuint for_material(const TextureSampling& sampling);
    /// For the sky and for sprites.
    [[nodiscard]] GLuint clamping() const { return clamping_; }
    [[nodiscard]] GLuint comparing() const { return comparing_; }

private:
    /// The wrap modes along U and V, and the filters for magnifying and minifying.
    using Key = std::array<GLint, 4>;

    void apply_anisotropy(const Key& key, GLuint sampler) const;

    std::map<Key, Sampler> of_materials_;
    Sampler clamping_ = make_sampler(GL_LINEAR_MIPMAP_LINEAR, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE);
    Sampler comparing_ = make_sampler(GL_LINEAR, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE);
    float most_anisotropy_ = 1.0F;
    float anisotropy_ = 1.0F;
};

} // namespace kiln::render
