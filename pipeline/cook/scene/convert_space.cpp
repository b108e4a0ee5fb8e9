#include "cook/scene/prepare.hpp"

namespace kiln::pipeline {
namespace {

/// The quarter or half turn that brings the axis to +Y.
glm::dmat3 axes_for(UpAxis up) {
    const glm::dmat3 x_up_axes(0, 1, 0, -1, 0, 0, 0, 0, 1);
    const std::array<glm::dmat3, 6> turns = {x_up_axes,
                                             glm::dmat3(1.0),
                                             z_up_axes(),
                                             glm::transpose(x_up_axes),
                                             z_up_axes() * z_up_axes(),
                                             glm::transpose(z_up_axes())};
    return turns[static_cast<std::size_t>(up)];
}

/// The same movement, as seen in the other space. Since the axes only change places, it is again a plain transform.
void convert(SourceTransform& transform, const glm::dmat3& axes, double unit) {
    const glm::dquat& turn = transform.rotation;
    transform.translation = axes * transform.translation * unit;
    transform.rotation = {turn.w, axes * glm::dvec3(turn.x, turn.y, turn.z) * glm::determinant(axes)};
    transform.scale = glm::dmat3(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])) * transform.scale;
}

void convert(Aim& aim, const glm::mat3& axes, double unit) {
    aim = {axes * aim.position * static_cast<float>(unit), axes * aim.forward, axes * aim.up};
}

} // namespace

void convert_space(SourceScene& scene, const SourceSceneSettings& settings) {
    const glm::dmat3 axes = settings.up ? axes_for(*settings.up) : scene.axes;
    const double unit = settings.scale.value_or(scene.metres_per_unit);
    const glm::dmat4 forward(axes * unit);
    const glm::dmat4 backward(glm::transpose(axes) / unit);
    for (SourceMesh& mesh : scene.meshes) {
        transform_mesh(mesh, forward);
    }
    // A volume's lengths are in metres, unless the settings give the file another unit.
    for (SourceMaterial& material : scene.materials) {
        material.extensions.thickness *= static_cast<float>(unit / scene.metres_per_unit);
        material.extensions.attenuation_distance *= static_cast<float>(unit / scene.metres_per_unit);
    }
    for (SourceNode& node : scene.nodes) {
        convert(node.transform, axes, unit);
        for (ModelLight& light : node.lights) {
            convert(light.aim, axes, unit);
            light.range *= static_cast<float>(unit);
        }
        for (ModelCamera& camera : node.cameras) {
            convert(camera.aim, axes, unit);
            for (float* length : {&camera.parallel_height, &camera.near_distance, &camera.far_distance}) {
                *length *= static_cast<float>(unit);
            }
        }
        for (glm::dmat4& inverse_bind : node.skin.inverse_binds) {
            inverse_bind = forward * inverse_bind * backward;
        }
    }
    for (SourceClip& clip : scene.clips) {
        for (SourceTrack& track : clip.tracks) {
            for (SourceTransform& frame : track.frames) {
                convert(frame, axes, unit);
            }
        }
    }
    scene.axes = glm::dmat3(1.0);
    scene.metres_per_unit = 1.0;
}

} // namespace kiln::pipeline
