#pragma once

#include <array>

#include "gl.hpp"
#include "kiln/material.hpp"

namespace kiln::render {

class Samplers {
public:
    Samplers();

    void set_anisotropy(float anisotropy);

    [[nodiscard]] GLuint for_material(const TextureSampling& sampling) const {
        return wrapping_[wrap_count * static_cast<std::size_t>(sampling.wrap_u) +
                         static_cast<std::size_t>(sampling.wrap_v)];
    }
    /// For the sky and for sprites.
    [[nodiscard]] GLuint clamping() const { return clamping_; }
    [[nodiscard]] GLuint comparing() const { return comparing_; }

private:
    static constexpr std::size_t wrap_count = 3;

    std::array<Sampler, wrap_count * wrap_count> wrapping_;
    Sampler clamping_ = make_sampler(GL_LINEAR_MIPMAP_LINEAR, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE);
    Sampler comparing_ = make_sampler(GL_LINEAR, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE);
    float most_anisotropy_ = 1.0F;
    float anisotropy_ = 1.0F;
};

} // namespace kiln::render
