// Times the AVX2 and the portable kernels, and a plain search of keyframes, on cooked files.
//     kiln_animation_benchmark SET.kanim SKINNED.kmesh

#include <glm/gtc/quaternion.hpp>

#include "base/results.hpp"
#include "benchmarks/turns.hpp"
#include "format/components.hpp"
#include "kernels.hpp"
#include "kiln/sampling.hpp"
#include "os/files.hpp"
#include "support/dice.hpp"

namespace kiln::test {
namespace {

/// As a first engine has it: for each joint a list of timed keys, here one a frame, and a binary search of it.
class Keyframes {
public:
    Keyframes(const Clip& clip, std::span<float> scratch) : joints_(clip.joint_count) {
        std::vector<Transform> pose(clip.joint_count);
        for (std::size_t frame = 0; frame < clip.frame_count(); ++frame) {
            const float time = static_cast<float>(frame) / clip.frame_rate;
            sample_clip(clip, time, scratch, pose);
            for (std::size_t joint = 0; joint < pose.size(); ++joint) {
                joints_[joint].emplace_back(time, pose[joint]);
            }
        }
    }

    void sample(float time, std::span<Transform> pose) const {
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            const auto& keys = joints_[joint];
            const auto after = std::partition_point(keys.begin() + 1, keys.end() - 1,
                                                    [time](const auto& key) { return key.first < time; });
            const auto before = std::prev(after);
            pose[joint] = format::interpolate(before->second, after->second,
                                              (time - before->first) / (after->first - before->first));
        }
    }

private:
    std::vector<std::vector<std::pair<float, Transform>>> joints_;
};

void time_poses(const AnimationSet& set, std::size_t characters) {
    const Clip clip = set.clip(0);
    if (clip.frame_count() < 2) {
        pipeline::fail(pipeline::Code::CookedFile, "the set's first clip has a single frame");
    }
    std::vector<float> scratch(sample_scratch_size(clip.joint_count));
    const Keyframes keyframes(clip, scratch);
    Dice dice;
    std::vector<float> times(characters);
    std::generate(times.begin(), times.end(), [&] { return static_cast<float>(dice.between(0, clip.duration())); });
    std::vector<std::vector<Transform>> poses(characters, std::vector<Transform>(clip.joint_count));
    std::vector<glm::mat4> matrices(clip.joint_count);
    const auto for_all = [&](auto work) {
        return [&, work] {
            for (std::size_t index = 0; index < characters; ++index) {
                times[index] = times[index] + 1.0F / 60 < clip.duration() ? times[index] + 1.0F / 60 : 0.0F;
                work(times[index], std::span(poses[index]));
            }
        };
    };
    std::vector<std::function<void()>> works = {
        for_all([&](float time, std::span<Transform> pose) { keyframes.sample(time, pose); })};
    for (const Kernels* kernels : {&portable_kernels, &best_kernels()}) {
        works.emplace_back(for_all([&, kernels](float time, std::span<Transform> pose) {
            kernels->sample(clip, frames_at(clip, time), scratch, pose);
        }));
        works.emplace_back(for_all([&, kernels](float /*time*/, std::span<Transform> pose) {
            kernels->model_matrices(set.parents(), pose, matrices);
        }));
    }
    std::vector<double> each = time_in_turns(static_cast<int>(5000 / characters), works);
    std::for_each(each.begin(), each.end(),
                  [characters](double& time) { time *= 1000 / static_cast<double>(characters); });
    fmt::print(
        "{:>4} x {} joints, ns each. Pose: keyframes {:.0f}, portable {:.0f}, AVX2 {:.0f}. Matrices: portable {:.0f}, "
        "AVX2 {:.0f}.\n",
        characters, clip.joint_count, each[0], each[1], each[3], each[2], each[4]);
}

void time_skinning(const Mesh& mesh) {
    if (mesh.joint_count() == 0) {
        pipeline::fail(pipeline::Code::CookedFile, "the mesh has no skin");
    }
    const std::vector<glm::mat4> bones(mesh.joint_count(),
                                       to_matrix({{1, 2, 3}, glm::angleAxis(1.0F, glm::vec3(0, 1, 0))}));
    std::vector<glm::vec3> positions(mesh.vertex_count());
    std::vector<glm::vec3> normals(mesh.vertex_count());
    const auto times = time_in_turns(50, {[&] { portable_kernels.skin(mesh, bones, {positions, normals}, 0); },
                                          [&] { best_kernels().skin(mesh, bones, {positions, normals}, 0); }});
    fmt::print("Skinning {} positions and normals, ns each: portable {:.1f}, AVX2 {:.1f}.\n", mesh.vertex_count(),
               1000 * times[0] / mesh.vertex_count(), 1000 * times[1] / mesh.vertex_count());
}

} // namespace
} // namespace kiln::test

int main(int count, char** arguments) {
    using namespace kiln;
    if (count != 3) {
        std::puts("usage: kiln_animation_benchmark SET.kanim SKINNED.kmesh");
        return 2;
    }
    const Result<AnimationSet> set = open_file<AnimationSet>(arguments[1]);
    const Result<Mesh> mesh = open_file<Mesh>(arguments[2]);
    return test::run_in_new_folder([&] {
        test::time_poses(pipeline::require(set), 1);
        test::time_poses(pipeline::require(set), 1000);
        test::time_skinning(pipeline::require(mesh));
    });
}
