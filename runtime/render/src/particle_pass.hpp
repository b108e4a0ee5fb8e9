#pragma once

#include "kiln/world.hpp"
#include "prepared_view.hpp"

namespace kiln::render {

/// Draws each emitter's particles with one call.
class ParticlePass {
public:
    explicit ParticlePass(Device& device);

    /// Names their textures to video memory.
    void want(std::span<const DrawnEmitter> emitters);
    /// Over what is drawn of that view.
    void draw(std::span<const DrawnEmitter> emitters, const PreparedView& view, const Camera& camera, bool rooms);

private:
    [[nodiscard]] Slice send(const Emitter& emitter, const Camera& camera);

    Device& device_;
    VertexArray vertex_array_ = make_vertex_array();
    std::vector<glm::vec4> particles_;
};

} // namespace kiln::render
