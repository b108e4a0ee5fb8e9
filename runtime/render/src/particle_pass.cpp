#include "particle_pass.hpp"

#include <algorithm>

namespace kiln::render {
namespace {

bool has_texture(const DrawnEmitter& drawn) {
    return drawn.texture && drawn.texture->face_count() == 1;
}

EmitterBlock block_of(const EmitterSettings& settings) {
    EmitterBlock block;
    const std::size_t colors = std::min(settings.colors.size(), block.colors.size());
    const std::size_t sizes = std::min(settings.sizes.size(), block.sizes.size());
    std::copy_n(settings.colors.begin(), colors, block.colors.begin());
    for (std::size_t key = 0; key < sizes; ++key) {
        block.sizes[key].x = settings.sizes[key];
    }
    block.last_keys = glm::vec4(glm::max(glm::vec2(colors, sizes) - 1.0F, 0.0F), 0.0F, 0.0F);
    return block;
}

} // namespace

ParticlePass::ParticlePass(Device& device) : device_(device) {
    glVertexArrayAttribFormat(vertex_array_, 0, 4, GL_FLOAT, GL_FALSE, 0);
    glVertexArrayBindingDivisor(vertex_array_, 0, 1);
    glEnableVertexArrayAttrib(vertex_array_, 0);
}

void ParticlePass::want(std::span<const DrawnEmitter> emitters) {
    for (const DrawnEmitter& drawn : emitters) {
        if (has_texture(drawn)) {
            device_.memory.want(Drawn<Texture>{drawn.texture.get(), drawn.texture.hash()});
        }
    }
}

Slice ParticlePass::send(const Emitter& emitter, const Camera& camera) {
    particles_.resize(emitter.size());
    for (std::size_t index = 0; index < particles_.size(); ++index) {
        particles_[index] = emitter.particle(index);
    }
    if (emitter.settings().blend == ParticleBlend::Alpha) {
        const auto depth = [back = camera.rotation * glm::vec3(0.0F, 0.0F, 1.0F)](const glm::vec4& particle) {
            const float own = glm::dot(glm::vec3(particle), back);
            return std::isnan(own) ? 0.0F : own;
        };
        std::sort(particles_.begin(), particles_.end(),
                  [&depth](const glm::vec4& left, const glm::vec4& right) { return depth(left) < depth(right); });
    }
    return device_.frame.write(std::as_bytes(std::span(particles_)));
}

void ParticlePass::draw(std::span<const DrawnEmitter> emitters, const PreparedView& view, const Camera& camera,
                        bool rooms) {
    if (emitters.empty()) {
        return;
    }
    glViewport(view.viewport.x, view.viewport.y, view.viewport.z, view.viewport.w);
    bind_slice(GL_UNIFORM_BUFFER, view_block, view.block);
    glBindVertexArray(vertex_array_);
    glBindSampler(0, device_.samplers.clamping());
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    for (const DrawnEmitter& drawn : emitters) {
        const EmitterSettings& settings = drawn.emitter->settings();
        const Slice particles = send(*drawn.emitter, camera);
        if (particles.size == 0 ||
            !device_.programs.use({.shader = Shader::Particle,
                                   .roles = has_texture(drawn),
                                   .blended = settings.blend == ParticleBlend::Alpha,
                                   .decodes_srgb = has_texture(drawn) && is_decoded_in_shaders(drawn.texture->format()),
                                   .rooms = rooms})) {
            continue;
        }
        glBindTextureUnit(0, has_texture(drawn) ? device_.memory.name_of(drawn.texture.hash()) : 0);
        bind_slice(GL_UNIFORM_BUFFER, emitter_block, device_.frame.write_value(block_of(settings)));
        glVertexArrayVertexBuffer(vertex_array_, 0, particles.buffer, particles.offset, sizeof(glm::vec4));
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(drawn.emitter->size()));
        ++device_.stats.draw_calls;
    }
    detach_buffers(vertex_array_);
}

} // namespace kiln::render
