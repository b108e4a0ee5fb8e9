#pragma once

#include "ambient.hpp"
#include "point_lights.hpp"
#include "shadows.hpp"
#include "target.hpp"

namespace kiln::render {

/// From a scene to a picture: the shadows, what is solid, the sky, and what is blended.
class ScenePass {
public:
    explicit ScenePass(Device& device) : device_(device), meshes_(device) {}

    /// The camera and the sky are sound, and the target is of the camera's size.
    void draw(Scene& scene, const Camera& camera, const Environment& environment, const Target& target);

    [[nodiscard]] std::span<const Error> errors() const { return errors_; }

private:
    void prepare_views(const Variant& lit, const Drawn<Texture>& sky);
    void cover_picture(const Variant& variant);

    Device& device_;
    MeshPass meshes_;
    PreparedView view_;
    Shadows shadows_;
    Ambient ambient_;
    PointLights point_lights_;
    VertexArray no_vertices_ = make_vertex_array();
    std::vector<Error> errors_;
};

} // namespace kiln::render
