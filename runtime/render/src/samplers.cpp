#include "samplers.hpp"

#include <algorithm>
#include <string_view>

namespace kiln::render {

Samplers::Samplers() {
    constexpr std::array<GLint, wrap_count> wraps = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    for (std::size_t index = 0; index < wrapping_.size(); ++index) {
        wrapping_[index] = make_sampler(GL_LINEAR_MIPMAP_LINEAR, wraps[index / wrap_count], wraps[index % wrap_count]);
    }
    glSamplerParameteri(comparing_, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    // Mesa's software driver takes many times as long over it.
    if (!is_software_driver() && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &most_anisotropy_);
    }
}

void Samplers::set_anisotropy(float anisotropy) {
    const float wanted = std::min(std::max(1.0F, anisotropy), most_anisotropy_);
    if (std::exchange(anisotropy_, wanted) != wanted) {
        for (const Sampler& sampler : wrapping_) {
            glSamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, wanted);
        }
    }
}

} // namespace kiln::render
