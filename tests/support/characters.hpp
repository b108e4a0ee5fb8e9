#pragma once

#include <functional>

#include <glm/gtc/quaternion.hpp>

#include "support/fixtures.hpp"

namespace kiln::test {

/// Adds a blend shape to a mesh node, with a target for each percentage. `move_of` gets a position and the percentage.
/// Returns the shape's channel.
FbxFile::Id add_blend_shape(FbxFile& file, FbxFile::Id mesh, const Shape& shape, const std::string& name,
                            const std::vector<double>& percentages,
                            const std::function<glm::dvec3(const glm::dvec3&, double)>& move_of);

/// An `Arm` with two blend shapes. `Lean` moves the top by 0.5 along X, by way of an in-between at half its weight that
/// moves it by 0.2 along Z. `Sink` lowers the foot by 0.4, and is saved at half its weight.
///
/// The take `Talk` has only curves. In one second `Lean` goes from 0 to 1, and the column's property `glow` from 0
/// to 4. At 0.8 seconds the column is hidden.
[[nodiscard]] Arm shaped_arm();

/// Binds the column's foot to both bones alike, and has it skinned with dual quaternions.
void use_dual_quaternions(Arm& arm);

/// A humanoid that faces +Z, with a triangle on each joint.
struct Figure {
    enum Joint : std::uint8_t {
        Hips,
        Spine,
        Chest,
        Neck,
        Head,
        Collar,
        UpperArm,
        Forearm,
        Hand,
        Thigh,
        Shin,
        Foot,
        Toe
    };

    using Names = std::array<const char*, Toe + 1>;

    /// In the order of `Joint`. For the left and then the right side, `{0}` becomes Left or Right, `{1}` L or R, and
    /// `{2}` l or r.
    Names names = {"Hips",       "Spine",   "Spine1",   "Neck",   "Head",    "{0}Shoulder", "{0}Arm",
                   "{0}ForeArm", "{0}Hand", "{0}UpLeg", "{0}Leg", "{0}Foot", "{0}ToeBase"};
    /// Unless it is 0, it seeds a random turn of each joint's axes.
    std::uint32_t axes = 0;
    /// How far the arms hang below a T-pose at rest.
    double arm_degrees = 0.0;
    double leg_length = 0.8;
    /// Further joints between the spine and the chest.
    int extra_spines = 0;
    /// Whether it is under a node that is turned and scaled, as exporters write it, with that undone below.
    bool has_odd_root = false;

    /// Returns a joint's name. `side` is 0 for the left.
    [[nodiscard]] std::string name(Joint joint, int side = 0) const;
    /// Returns where a joint is in the pose that the clip `Move` ends with.
    [[nodiscard]] glm::dvec3 moved_place(Joint joint, int side = 0) const;
    /// The clip goes from the rest pose to that pose in one second.
    [[nodiscard]] std::string glb() const;
};

} // namespace kiln::test
