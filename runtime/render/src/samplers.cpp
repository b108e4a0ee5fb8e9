#include "samplers.hpp"

#include <algorithm>
#include <string_view>

namespace kiln::render {

Samplers::Samplers() {
    glSamplerParameteri(comparing_, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    // Mesa's software driver takes many times as long over it.
    if (!is_software_driver() && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &most_anisotropy_);
    }
}

void Samplers::set_anisotropy(float anisotropy) {
    const float wanted = std::min(std::max(1.0F, anisotropy), most_anisotropy_);
    if (std::exchange(anisotropy_, wanted) != wanted) {
        for (const auto& [key, sampler] : of_materials_) {
            apply_anisotropy(key, sampler);
        }
    }
}

/// Drivers blur a sampler that is anisotropic, whatever its filters.
void Samplers::apply_anisotropy(const Key& key, GLuint sampler) const {
    if (most_anisotropy_ > 1.0F && key[2] == GL_LINEAR && key[3] == GL_LINEAR_MIPMAP_LINEAR) {
        glSamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, anisotropy_);
    }
}

GLuint Samplers::for_material(const TextureSampling& sampling) {
    constexpr std::array<GLint, 3> wraps = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    // By MipFilter, and then by TextureFilter.
    constexpr std::array<std::array<GLint, 2>, 3> minifying = {{{GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
                                                                {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
                                                                {GL_LINEAR, GL_NEAREST}}};
    const Key key = {
        wraps[static_cast<std::size_t>(sampling.wrap_u)], wraps[static_cast<std::size_t>(sampling.wrap_v)],
        sampling.mag_filter == TextureFilter::Nearest ? GL_NEAREST : GL_LINEAR,
        minifying[static_cast<std::size_t>(sampling.mip_filter)][static_cast<std::size_t>(sampling.min_filter)]};
    const auto [entry, is_new] = of_materials_.try_emplace(key);
    if (is_new) {
        entry->second = make_sampler(key[3], key[0], key[1]);
        glSamplerParameteri(entry->second, GL_TEXTURE_MAG_FILTER, key[2]);
        apply_anisotropy(key, entry->second);
    }
    return entry->second;
}

} // namespace kiln::render
