// Maps a model and an animation set, poses the model and skins it on the CPU.
//     pose_model out/creatures/sprout.fbx.kmodel out/creatures/sprout.fbx.kanim Bow 0.5

#include <cstdio>
#include <cstdlib>
#include <vector>

#include <kiln/binding.hpp>
#include <kiln/pose.hpp>
#include <kiln/sampling.hpp>
#include <kiln/skinning.hpp>

namespace {

template <class Value>
Value or_exit(kiln::Result<Value> result) {
    if (!result) {
        std::fprintf(stderr, "%s\n", result.error().message().c_str());
        std::exit(1);
    }
    return *std::move(result);
}

} // namespace

int main(int count, char** arguments) {
    if (count != 5) {
        std::fputs("usage: pose_model MODEL SET CLIP SECONDS\n", stderr);
        return 2;
    }
    // Once, when loading.
    const auto model = or_exit(kiln::open_file<kiln::Model>(arguments[1]));
    const auto set = or_exit(kiln::open_file<kiln::AnimationSet>(arguments[2]));
    const kiln::Binding binding = or_exit(kiln::bind(model, set));
    const std::optional<kiln::Clip> clip = set.find_clip(arguments[3]);
    if (!clip) {
        std::fputs("the set has no such clip\n", stderr);
        return 1;
    }
    std::vector<float> scratch(kiln::sample_scratch_size(set.joint_count()));
    std::vector<kiln::Transform> set_pose(set.joint_count());
    std::vector<kiln::Transform> pose(model.rest_pose().begin(), model.rest_pose().end());
    std::vector<glm::mat4> matrices(model.node_count());

    // Each frame.
    kiln::sample_clip(*clip, std::strtof(arguments[4], nullptr), scratch, set_pose);
    kiln::apply_pose(binding, set_pose, pose);
    kiln::model_matrices(model.parents(), pose, matrices);

    for (const kiln::Part& part : model.lod(0).parts) {
        if (part.skin < 0) {
            continue; // A rigid part is drawn with matrices[part.node].
        }
        const kiln::Mesh mesh = or_exit(kiln::open_mesh(model, part.mesh));
        std::vector<glm::mat4> bones(mesh.joint_count());
        std::vector<glm::vec3> positions(mesh.lod(part.mesh_lod).vertex_count);
        kiln::bone_matrices(model.skin(part.skin), matrices, bones);
        kiln::skin_vertices(mesh, bones, {.positions = positions});

        kiln::Box box;
        for (const glm::vec3& position : positions) {
            box.add(position);
        }
        std::printf("%zu vertices, %.2f m high\n", positions.size(), box.size().y);
    }
}
