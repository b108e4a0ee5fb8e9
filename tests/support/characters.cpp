#include "support/characters.hpp"

#include <fmt/format.h>

#include "make_art/raw_bytes.hpp"
#include "support/dice.hpp"
#include "support/gltf_file.hpp"

namespace kiln::test {
namespace {

struct FigureBone {
    std::string name;
    int parent = -1;
    /// In a T-pose.
    glm::dvec3 place{0.0};
    /// From the T-pose, in the world: at rest, and at the end of the clip.
    std::array<glm::dquat, 2> turns{glm::dquat(1, 0, 0, 0), glm::dquat(1, 0, 0, 0)};
};

glm::dquat turn_about(int axis, double degrees) {
    return glm::quat_cast(turned(axis, degrees));
}

std::vector<FigureBone> bones_of(const Figure& figure) {
    std::vector<FigureBone> bones;
    const double hips = figure.leg_length + 0.15;
    const auto add = [&](const std::string& name, int parent, const glm::dvec3& place, const glm::dquat& turn) {
        bones.push_back({name, parent, place + glm::dvec3(0, hips, 0)});
        bones.back().turns = {parent < 0 ? bones.back().turns[0] : bones[parent].turns[0],
                              parent < 0 ? turn : bones[parent].turns[1] * turn};
        return static_cast<int>(bones.size()) - 1;
    };
    const glm::dquat none(1, 0, 0, 0);
    add(figure.name(Figure::Hips), -1, {0, 0, 0}, turn_about(1, 30));
    int spine = add(figure.name(Figure::Spine), 0, {0, 0.1, 0}, turn_about(0, 10));
    for (int extra = 1; extra <= figure.extra_spines; ++extra) {
        spine = add(fmt::format("spine_1{}", extra), spine, {0, 0.1 + 0.05 * extra, 0}, none);
    }
    const int chest = add(figure.name(Figure::Chest), spine, {0, 0.3, 0}, turn_about(1, -15));
    const int neck = add(figure.name(Figure::Neck), chest, {0, 0.52, 0}, none);
    add(figure.name(Figure::Head), neck, {0, 0.62, 0}, turn_about(1, 20));
    for (const int side : {0, 1}) {
        const double x = 1 - 2 * side;
        int last = add(figure.name(Figure::Collar, side), chest, {0.04 * x, 0.45, 0}, none);
        last =
            add(figure.name(Figure::UpperArm, side), last, {0.18 * x, 0.45, 0}, turn_about(2, side == 0 ? -70 : -30));
        bones.back().turns[0] = turn_about(2, -x * figure.arm_degrees);
        last = add(figure.name(Figure::Forearm, side), last, {0.46 * x, 0.45, 0}, turn_about(1, -60 * x));
        add(figure.name(Figure::Hand, side), last, {0.71 * x, 0.45, 0}, none);
        last = add(figure.name(Figure::Thigh, side), 0, {0.1 * x, -0.05, 0}, turn_about(0, -35 * x));
        last =
            add(figure.name(Figure::Shin, side), last, {0.1 * x, -0.05 - figure.leg_length / 2, 0}, turn_about(0, 40));
        last = add(figure.name(Figure::Foot, side), last, {0.1 * x, 0.1 - hips, 0}, turn_about(0, -10));
        add(figure.name(Figure::Toe, side), last, {0.1 * x, 0.02 - hips, 0.14}, none);
    }
    return bones;
}

/// `pose` is 0 at rest, and 1 at the end of the clip, where the hips have gone half a leg forwards.
std::vector<glm::dvec3> places_of(const Figure& figure, const std::vector<FigureBone>& bones, int pose) {
    std::vector<glm::dvec3> places = {bones[0].place + glm::dvec3(0, 0, pose * figure.leg_length / 2)};
    for (const FigureBone& bone : std::span(bones).subspan(1)) {
        places.push_back(places[bone.parent] +
                         bones[bone.parent].turns[pose] * (bone.place - bones[bone.parent].place));
    }
    return places;
}

} // namespace

FbxFile::Id add_blend_shape(FbxFile& file, FbxFile::Id mesh, const Shape& shape, const std::string& name,
                            const std::vector<double>& percentages,
                            const std::function<glm::dvec3(const glm::dvec3&, double)>& move_of) {
    const FbxFile::Id deformer = file.add_object("Deformer", "shapes", "BlendShape");
    const FbxFile::Id channel = file.add_object("Deformer", "shapes." + name, "BlendShapeChannel");
    file.connect(deformer, FbxFile::geometry_of(mesh));
    file.connect(channel, deformer);
    file.record(channel).add("FullWeights", {percentages});
    for (const double percentage : percentages) {
        std::vector<std::int32_t> indices;
        std::vector<double> moves;
        for (std::int32_t index = 0; index < std::ssize(shape.positions); ++index) {
            if (const glm::dvec3 move = move_of(shape.positions[index], percentage); move != glm::dvec3(0.0)) {
                indices.push_back(index);
                moves.insert(moves.end(), {move.x, move.y, move.z});
            }
        }
        const FbxFile::Id target = file.add_object("Geometry", name, "Shape");
        file.record(target).add("Indexes", {indices});
        file.record(target).add("Vertices", {moves});
        file.connect(target, channel);
    }
    return channel;
}

Arm shaped_arm() {
    Arm arm;
    FbxFile& file = arm.file;
    const Shape column = art::box({-0.1, 0, -0.1}, {0.1, 2, 0.1});
    const FbxFile::Id lean =
        add_blend_shape(file, arm.mesh, column, "Lean", {50, 100}, [](const glm::dvec3& at, double percent) {
            return at.y / 2 * (percent < 100 ? glm::dvec3(0, 0, 0.2) : glm::dvec3(0.5, 0, 0));
        });
    const FbxFile::Id sink = add_blend_shape(file, arm.mesh, column, "Sink", {100}, [](const glm::dvec3& at, double) {
        return glm::dvec3(0, at.y < 1 ? -0.4 : 0, 0);
    });
    file.set(sink, "DeformPercent", 50.0);
    FbxFile::set_property(file.record(arm.mesh), "glow", {1.0}, "A+U");
    const FbxFile::Id talk = file.add_take("Talk", 0, 1);
    file.animate(talk, lean, "DeformPercent", -1, {{0, 0}, {1, 100}});
    file.animate(talk, arm.mesh, "glow", -1, {{0, 0}, {1, 4}});
    file.animate(talk, arm.mesh, "Visibility", -1, {{0, 1, FbxFile::constant_key}, {0.8, 0, FbxFile::constant_key}});
    return arm;
}

void use_dual_quaternions(Arm& arm) {
    const Shape column = cube();
    std::vector<std::int32_t> foot;
    for (std::int32_t position = 0; position < std::ssize(column.positions); ++position) {
        foot.insert(foot.end(), column.positions[position].y == 0 ? 1 : 0, position);
    }
    arm.file.add_cluster(arm.skin, arm.lower, foot, std::vector(foot.size(), 1.0), moved(0, 1, 0));
    arm.file.record(arm.skin).add("SkinningType", {"DualQuaternion"});
}

std::string Figure::name(Joint joint, int side) const {
    return fmt::format(fmt::runtime(names.at(joint)), side == 0 ? "Left" : "Right", "LR"[side], "lr"[side]);
}

glm::dvec3 Figure::moved_place(Joint joint, int side) const {
    const std::vector<FigureBone> bones = bones_of(*this);
    return places_of(*this, bones, 1)
        .at(std::ranges::find(bones, name(joint, side), &FigureBone::name) - bones.begin());
}

std::string Figure::glb() const {
    const std::vector<FigureBone> bones = bones_of(*this);
    const std::array places = {places_of(*this, bones, 0), places_of(*this, bones, 1)};
    const auto count = static_cast<int>(bones.size());
    const glm::dquat root_turn = turn_about(0, has_odd_root ? 90 : 0);
    const double unit = has_odd_root ? 0.01 : 1.0;
    const auto numbers = [](const glm::dquat& turn) { return Json{turn.x, turn.y, turn.z, turn.w}; };
    GltfFile file;
    Json& nodes = file.json["nodes"];
    Json& clip = file.json["animations"][0] = {{"name", "Move"}};
    const int times = file.add_accessor(art::raw(0.F, 1.F), 5126, "SCALAR", 2);
    const auto animate = [&](int node, const char* path, const std::string& keys, const char* type) {
        clip["channels"].push_back(
            {{"sampler", clip["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
        clip["samplers"].push_back({{"input", times}, {"output", file.add_accessor(keys, 5126, type, 2)}});
    };
    Dice dice(axes);
    std::vector<glm::dquat> own_axes;
    std::array<std::string, 4> data;
    auto& [positions, joints, weights, inverse_binds] = data;
    for (int joint = 0; joint < count; ++joint) {
        own_axes.push_back(turn_about(0, axes == 0 ? 0 : dice.between(0, 360)) *
                           turn_about(1, axes == 0 ? 0 : dice.between(0, 360)));
        const int parent = bones[joint].parent;
        const auto world = [&](int bone, int pose) {
            return bone < 0 ? root_turn : bones[bone].turns[pose] * own_axes[bone];
        };
        const auto turn = [&](int pose) { return glm::conjugate(world(parent, pose)) * world(joint, pose); };
        const auto offset = [&](int pose) {
            return glm::vec3(glm::conjugate(world(parent, pose)) *
                             (places[pose][joint] - (parent < 0 ? glm::dvec3(0) : places[pose][parent])) / unit);
        };
        nodes.push_back({{"name", bones[joint].name},
                         {"rotation", numbers(turn(0))},
                         {"translation", {offset(0).x, offset(0).y, offset(0).z}}});
        if (parent >= 0) {
            nodes[parent]["children"].push_back(joint);
        }
        file.json["skins"][0]["joints"].push_back(joint);
        animate(joint, "rotation", art::raw(glm::quat(turn(0)), glm::quat(turn(1))), "VEC4");
        animate(joint, "translation", art::raw(offset(0), offset(1)), "VEC3");
        const glm::dvec3 place = places[0][joint];
        inverse_binds += art::raw(glm::mat4(glm::inverse(moved(place.x, place.y, place.z) *
                                                         glm::mat4_cast(world(joint, 0)) * scaled(unit, unit, unit))));
        for (int corner = 0; corner < 3; ++corner) {
            positions += art::raw(glm::vec3(place + glm::dmat3(0.02)[corner]));
            joints += art::raw(joint);
            weights += art::raw(glm::vec4(1, 0, 0, 0));
        }
    }
    nodes.push_back(
        {{"name", "Armature"}, {"children", {0}}, {"rotation", numbers(root_turn)}, {"scale", {unit, unit, unit}}});
    file.json["skins"][0]["inverseBindMatrices"] = file.add_accessor(inverse_binds, 5126, "MAT4", count);
    file.add_mesh_node({{"attributes",
                         {{"POSITION", file.add_accessor(positions, 5126, "VEC3", 3 * count)},
                          {"JOINTS_0", file.add_accessor(joints, 5121, "VEC4", 3 * count)},
                          {"WEIGHTS_0", file.add_accessor(weights, 5126, "VEC4", 3 * count)}}}});
    nodes.back()["skin"] = 0;
    return file.glb();
}

} // namespace kiln::test
