#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>

#include <glm/common.hpp>

#include "make_art/barrow/barrow.hpp"
#include "make_art/fbx_file.hpp"

namespace kiln::art {
namespace {

using glm::dvec3;

enum Joint : std::size_t {
    Hips,
    Spine,
    Head,
    ArmL,
    ForearmL,
    ArmR,
    ForearmR,
    HandR,
    ThighL,
    ShinL,
    FootL,
    ThighR,
    ShinR,
    FootR,
    Cape
};

struct Bone {
    const char* name;
    Joint parent;
    /// In the model, which faces +Z.
    dvec3 place;
};

constexpr auto bones = std::to_array<Bone>({{"Hips", Hips, {0, 0.68, 0}},
                                            {"Spine", Hips, {0, 0.76, 0}},
                                            {"Head", Spine, {0, 1.22, 0}},
                                            {"Arm.L", Spine, {0.3, 1.14, 0}},
                                            {"Forearm.L", ArmL, {0.33, 0.92, 0}},
                                            {"Arm.R", Spine, {-0.3, 1.14, 0}},
                                            {"Forearm.R", ArmR, {-0.33, 0.92, 0}},
                                            {"Hand.R", ForearmR, {-0.33, 0.7, 0}},
                                            {"Thigh.L", Hips, {0.12, 0.64, 0}},
                                            {"Shin.L", ThighL, {0.12, 0.35, 0}},
                                            {"Foot.L", ShinL, {0.12, 0.08, 0}},
                                            {"Thigh.R", Hips, {-0.12, 0.64, 0}},
                                            {"Shin.R", ThighR, {-0.12, 0.35, 0}},
                                            {"Foot.R", ShinR, {-0.12, 0.08, 0}},
                                            {"Cape", Spine, {0, 1.2, -0.17}}});

using Nodes = std::array<FbxFile::Id, bones.size()>;

Nodes add_skeleton(FbxFile& file) {
    Nodes nodes{};
    for (std::size_t joint = 0; joint < bones.size(); ++joint) {
        const Bone& bone = bones[joint];
        const dvec3 offset = bone.place - (joint == Hips ? dvec3(0.0) : bones[bone.parent].place);
        nodes[joint] = file.add_node(bone.name, joint == Hips ? FbxFile::scene_root : nodes[bone.parent], "LimbNode");
        file.set(nodes[joint], "Lcl Translation", offset.x, offset.y, offset.z);
    }
    return nodes;
}

/// Rigid parts on the joints.
class Figure {
public:
    /// The shape is about the joint.
    void add(Joint joint, const Paint& paint, Shape shape) {
        shape.uvs.clear();
        Part& part = parts_.try_emplace(paint.name, Part{paint}).first->second;
        for (std::size_t index = 0; index < shape.positions.size(); ++index) {
            part.bound[joint].push_back(static_cast<std::int32_t>(part.shape.positions.size() + index));
        }
        part.shape.add(shape.transformed(moved(bones[joint].place)));
    }

    void add_limbs(const Paint& upper, const Paint& lower, const Paint& ends, double radius) {
        for (const auto& [arm, forearm, thigh, shin, foot] :
             {std::array{ArmL, ForearmL, ThighL, ShinL, FootL}, {ArmR, ForearmR, ThighR, ShinR, FootR}}) {
            add(arm, upper, ball({0, -0.11, 0}, {radius, 0.16, radius}));
            add(forearm, lower, ball({0, -0.09, 0}, {radius, 0.14, radius}));
            add(forearm, ends, ball({0, -0.22, 0}, dvec3(0.075)));
            add(thigh, upper, ball({0, -0.13, 0}, {radius * 1.25, 0.21, radius * 1.25}));
            add(shin, lower, ball({0, -0.14, 0}, {radius * 1.1, 0.19, radius * 1.1}));
            add(foot, ends, ball({0, -0.01, 0.05}, {0.09, 0.07, 0.16}));
        }
    }

    [[nodiscard]] std::string fbx() const {
        FbxFile file;
        const Nodes nodes = add_skeleton(file);
        for (const auto& [name, part] : parts_) {
            const FbxFile::Id mesh = file.add_mesh(name, part.shape);
            const FbxFile::Id material = file.add_material(mesh, name, part.paint.color);
            file.set(material, "EmissiveColor", part.paint.glow.r, part.paint.glow.g, part.paint.glow.b);
            file.set(material, "EmissiveFactor", 1.0);
            const FbxFile::Id skin = file.add_skin(FbxFile::geometry_of(mesh));
            for (const auto& [joint, positions] : part.bound) {
                file.add_cluster(skin, nodes[joint], positions, std::vector(positions.size(), 1.0),
                                 moved(bones[joint].place));
            }
        }
        return file.binary();
    }

private:
    struct Part {
        Paint paint;
        Shape shape;
        std::map<Joint, std::vector<std::int32_t>> bound;
    };

    std::map<std::string, Part> parts_;
};

/// What the hero and the warden both wear.
Figure armoured(const Paint& steel, const Paint& cloth, const Paint& cape, const Paint& trim, const Paint& eyes) {
    const Paint leather{"Leather", {0.1, 0.05, 0.025}};
    Figure figure;
    figure.add_limbs(cloth, steel, leather, 0.075);
    figure.add(Hips, cloth, lathe({{0, -0.16}, {0.27, -0.16}, {0.2, 0.1}, {0, 0.1}}, 12));
    figure.add(Hips, trim, lathe({{0, 0.05}, {0.225, 0.05}, {0.225, 0.12}, {0, 0.12}}, 12));
    figure.add(Spine, steel, ball({0, 0.23, 0}, {0.26, 0.28, 0.2}));
    figure.add(ArmL, steel, ball({0.01, 0, 0}, {0.14, 0.11, 0.13}));
    figure.add(ArmR, steel, ball({-0.01, 0, 0}, {0.14, 0.11, 0.13}));
    figure.add(Head, steel,
               lathe({{0, 0}, {0.2, 0}, {0.235, 0.1}, {0.235, 0.28}, {0.19, 0.39}, {0.1, 0.45}, {0, 0.47}}, 14));
    figure.add(Head, trim, lathe({{0, 0.27}, {0.245, 0.27}, {0.24, 0.31}, {0, 0.31}}, 14));
    figure.add(Head, eyes, ball({0, 0.2, 0.13}, {0.18, 0.04, 0.125}));
    Shape cloak = box({-0.2, -0.75, -0.04}, {0.2, 0, -0.02});
    for (dvec3& corner : cloak.positions) {
        corner += dvec3(corner.x * 0.8, 0.0, 0.2) * dvec3(-corner.y, 0.0, corner.y);
    }
    figure.add(Cape, cape, cloak);
    return figure;
}

Figure hero() {
    const Paint red{"Red", {0.62, 0.05, 0.04}};
    const Paint blue{"Blue", {0.04, 0.14, 0.5}};
    const Paint gold{"Gold", {0.9, 0.58, 0.1}};
    Figure figure = armoured({"Steel", {0.55, 0.58, 0.63}}, blue, red, gold, {"Visor", dvec3(0.01)});
    figure.add(Head, red, ball({0, 0.5, -0.08}, {0.045, 0.13, 0.22}));
    figure.add(ForearmL, blue, ball({0.1, -0.12, 0}, {0.035, 0.26, 0.26}));
    figure.add(ForearmL, gold, ball({0.13, -0.12, 0}, {0.04, 0.08, 0.08}));
    return figure;
}

Figure warden() {
    const Paint bone{"Bone", {0.8, 0.74, 0.58}};
    Figure figure = armoured({"Iron", {0.09, 0.09, 0.12}}, {"Ash", {0.12, 0.03, 0.03}}, {"Purple", {0.18, 0.03, 0.28}},
                             {"Bronze", {0.5, 0.22, 0.05}}, {"Fire", dvec3(0.0), 1.0, {3.0, 0.7, 0.1}});
    for (const double side : {-1.0, 1.0}) {
        figure.add(Head, bone,
                   lathe({{0, 0}, {0.07, 0}, {0.055, 0.2}, {0, 0.42}}, 8)
                       .transformed(moved({0.17 * side, 0.32, 0}) * turned(-0.7 * side, {0, 0, 1})));
    }
    return figure;
}

Figure skeleton() {
    const Paint bone{"Bone", {0.8, 0.74, 0.58}};
    const Paint rag{"Rag", {0.1, 0.16, 0.1}};
    Figure figure;
    figure.add_limbs(bone, bone, bone, 0.04);
    figure.add(Hips, rag, lathe({{0, -0.14}, {0.22, -0.2}, {0.16, 0.05}, {0, 0.05}}, 7));
    figure.add(Spine, bone, ball({0, 0.2, -0.03}, {0.045, 0.34, 0.045}));
    for (const double rib : {0.0, 1.0, 2.0}) {
        figure.add(Spine, bone, ball({0, 0.16 + 0.11 * rib, 0}, {0.16 + 0.055 * rib, 0.045, 0.14}));
    }
    figure.add(Head, bone, ball({0, 0.24, 0}, {0.21, 0.2, 0.22}));
    figure.add(Head, bone, ball({0, 0.07, 0.08}, {0.13, 0.08, 0.12}));
    for (const double side : {-1.0, 1.0}) {
        figure.add(Head, rag, ball({0.085 * side, 0.23, 0.16}, {0.065, 0.065, 0.05}));
        figure.add(Head, {"Glow", dvec3(0.0), 1.0, {0.4, 2.5, 1.2}}, ball({0.085 * side, 0.23, 0.2}, dvec3(0.027)));
    }
    return figure;
}

/// Each joint's degrees about X, Y and Z; and last, the hips' way from their place. About X, a limb that hangs swings
/// backwards.
using Pose = std::array<dvec3, bones.size() + 1>;
constexpr std::size_t shift = bones.size();

Pose standing(const std::map<std::size_t, dvec3>& changes = {}) {
    Pose pose{};
    pose.fill(dvec3(0.0));
    pose[ArmL] = {0, 0, 10};
    pose[ArmR] = {0, 0, -10};
    pose[ForearmL] = pose[ForearmR] = {-35, 0, 0};
    for (const auto& [joint, value] : changes) {
        pose[joint] = value;
    }
    return pose;
}

/// A pose for each share of a clip, from 0 to 1.
using Motion = std::function<Pose(double)>;

/// Eases from each to the next.
Motion through(std::map<double, Pose> keys) {
    return [keys = std::move(keys)](double share) {
        const auto to =
            std::next(keys.begin(), std::max<std::ptrdiff_t>(std::distance(keys.begin(), keys.lower_bound(share)), 1));
        const auto from = std::prev(to);
        Pose pose = from->second;
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            pose[joint] = glm::mix(pose[joint], to->second[joint], glm::smoothstep(from->first, to->first, share));
        }
        return pose;
    };
}

Pose walking(double share) {
    const double swing = std::sin(2 * std::numbers::pi * share);
    const double lift = std::cos(2 * std::numbers::pi * share);
    const double left_knee = 4 + 45 * std::max(lift, 0.0);
    const double right_knee = 4 + 45 * std::max(-lift, 0.0);
    return standing({{ThighL, {-25 * swing - left_knee / 3, 0, 0}},
                     {ThighR, {25 * swing - right_knee / 3, 0, 0}},
                     {ShinL, {left_knee, 0, 0}},
                     {ShinR, {right_knee, 0, 0}},
                     {FootL, {18 * swing - left_knee / 2, 0, 0}},
                     {FootR, {-18 * swing - right_knee / 2, 0, 0}},
                     {ArmL, {18 * swing, 0, 10}},
                     {ArmR, {-12 * swing, 0, -12}},
                     {Spine, {3, 5 * swing, 0}},
                     {Head, {-2, -4 * swing, 0}},
                     {Cape, {6 + 4 * swing * lift, 0, 0}},
                     {shift, {0, -0.05 * swing * swing, 0}}});
}

Pose running(double share) {
    const double swing = std::sin(2 * std::numbers::pi * share);
    const double lift = std::cos(2 * std::numbers::pi * share);
    return standing({{ThighL, {-45 * swing - 10, 0, 0}},
                     {ThighR, {45 * swing - 10, 0, 0}},
                     {ShinL, {42 + 38 * lift, 0, 0}},
                     {ShinR, {42 - 38 * lift, 0, 0}},
                     {ArmL, {35 * swing, 0, 12}},
                     {ArmR, {-25 * swing, 0, -14}},
                     {ForearmL, {-65, 0, 0}},
                     {ForearmR, {-55, 0, 0}},
                     {Spine, {10, 9 * swing, 0}},
                     {Head, {-6, -7 * swing, 0}},
                     {Cape, {20 + 14 * swing * lift, 0, 0}},
                     {shift, {0, 0.07 * swing * swing - 0.04, 0}}});
}

/// With the blade held out, a little downwards, and the body turned by so much.
Pose slashing(double turn) {
    return standing({{Spine, {6, 0.65 * turn, 0}},
                     {Head, {0, -0.5 * turn, 0}},
                     {ArmR, {-68, 0.35 * turn + 15, 0}},
                     {ForearmR, {-8, 0, 0}},
                     {HandR, {80, 0, 0}},
                     {ArmL, {15, 0, 25}},
                     {ThighL, {-25, 0, 0}},
                     {ShinL, {25, 0, 0}},
                     {ThighR, {15, 0, 0}},
                     {Cape, {15, 0, 0}},
                     {shift, {0, -0.03, 0}}});
}

struct Take {
    const char* name;
    int frames;
    Motion motion;
};

std::string set_of(const std::vector<Take>& takes) {
    FbxFile file;
    const Nodes nodes = add_skeleton(file);
    for (const auto& [name, frames, motion] : takes) {
        const FbxFile::Id layer = file.add_take(name, 0, frames / 30.0);
        for (std::size_t curve = 0; curve < 3 * (shift + 1); ++curve) {
            const std::size_t joint = curve / 3;
            const auto axis = static_cast<int>(curve % 3);
            std::vector<FbxFile::Key> keys(frames + 1);
            for (int frame = 0; frame <= frames; ++frame) {
                const double value = motion(static_cast<double>(frame) / frames)[joint][axis];
                keys[frame] = {frame / 30.0,
                               static_cast<float>(value + (joint == shift ? bones[Hips].place[axis] : 0))};
            }
            if (std::any_of(keys.begin(), keys.end(), [](const FbxFile::Key& key) { return key.value != 0.0F; })) {
                file.animate(layer, nodes[joint == shift ? Hips : joint],
                             joint == shift ? "Lcl Translation" : "Lcl Rotation", axis, keys);
            }
        }
    }
    return file.binary();
}

} // namespace

Files barrow_actors() {
    const Pose rest = standing();
    const Pose breath = standing(
        {{Spine, {3, 0, 0}}, {ArmL, {0, 0, 14}}, {ArmR, {0, 0, -14}}, {Cape, {4, 0, 0}}, {shift, {0, -0.012, 0}}});
    const auto cheering = [](double height) {
        return standing({{ArmR, {-150, 0, 20}},
                         {HandR, {90, 0, 0}},
                         {ArmL, {0, 0, 60 + 300 * height}},
                         {Head, {-15, 0, 0}},
                         {shift, {0, height, 0}}});
    };
    const Pose reeling = standing({{Spine, {-22, 0, 0}},
                                   {Head, {-18, 0, 0}},
                                   {ArmL, {-30, 0, 45}},
                                   {ArmR, {-30, 0, -45}},
                                   {shift, {0, 0, -0.08}}});
    const Pose lying = standing({{Hips, {-90, 0, 0}},
                                 {ArmL, {0, 0, 70}},
                                 {ArmR, {0, 80, -60}},
                                 {ForearmL, {}},
                                 {ForearmR, {}},
                                 {Head, {10, 30, 0}},
                                 {ThighL, {-15, 0, 12}},
                                 {ShinL, {25, 0, 0}},
                                 {shift, {0, -0.48, -0.4}}});
    return {{"actors/hero.fbx", hero().fbx()},
            {"actors/skeleton.fbx", skeleton().fbx()},
            {"actors/warden.fbx", warden().fbx()},
            {"actors/moves.fbx",
             set_of({{"Idle", 60, through({{0, rest}, {0.5, breath}, {1, rest}})},
                     {"Walk", 24, walking},
                     {"Run", 18, running},
                     {"Cheer", 24, through({{0, cheering(0)}, {0.5, cheering(0.2)}, {1, cheering(0)}})}})},
            {"actors/combat.fbx",
             set_of({{"Attack", 20, through({{0, rest}, {0.3, slashing(-95)}, {0.65, slashing(70)}, {1, rest}})},
                     {"Hit", 10, through({{0, rest}, {0.3, reeling}, {1, rest}})},
                     {"Die", 24, through({{0, rest}, {0.3, reeling}, {0.8, lying}, {1, lying}})}})}};
}

} // namespace kiln::art
