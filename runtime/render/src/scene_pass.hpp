#pragma once

#include "ambient.hpp"
#include "local_light.hpp"
#include "particle_pass.hpp"
#include "shadows.hpp"
#include "target.hpp"

namespace kiln::render {

/// From a scene to a picture: the shadows, what is solid, the sky, what is blended, and the particles.
class ScenePass {
public:
    explicit ScenePass(Device& device) : device_(device), meshes_(device), particles_(device) {}

    /// The camera and the sky are sound, and the target is of the camera's size.
    void draw(const Stage& stage, const Camera& camera, const Environment& environment, const Target& target);

    [[nodiscard]] std::span<const Error> errors() const { return errors_; }

private:
    void prepare_views(const Variant& lit, const Drawn<Texture>& sky, std::span<const DrawnEmitter> emitters);
    void cover_picture(const Variant& variant);

    Device& device_;
    MeshPass meshes_;
    ParticlePass particles_;
    PreparedView view_;
    Shadows shadows_;
    Ambient ambient_;
    LocalLight local_light_;
    VertexArray no_vertices_ = make_vertex_array();
    std::vector<Error> errors_;
};

} // namespace kiln::render
