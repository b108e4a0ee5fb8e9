// Times what a game pays for a character, through the public headers alone.
//     kiln_animation_benchmark FOLDER MODEL.kmodel SET.kanim SET.kanim SET.kanim
// It plays the first clip of each set. With KILN_CPU=portable it times the portable kernels.

#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "benchmarks/turns.hpp"
#include "kiln/pose.hpp"
#include "kiln/sampling.hpp"
#include "kiln/scene.hpp"
#include "kiln/skinning.hpp"
#include "support/dice.hpp"

namespace kiln::test {
namespace {

constexpr std::size_t crowd_size = 1000;
constexpr float step = 1.0F / 60;

template <class Value>
Value require(Result<Value> result) {
    return std::move(result).or_else([](const Error& error) { throw std::runtime_error(error.message()); }).value();
}

void require(const Result<void>& result) {
    if (!result) {
        throw std::runtime_error(result.error().message());
    }
}

void report(const std::vector<std::pair<const char*, std::function<void()>>>& cases, int calls, std::size_t items) {
    std::vector<std::function<void()>> works(cases.size());
    std::ranges::transform(cases, works.begin(), [](const auto& one) { return one.second; });
    const std::vector<double> times = time_in_turns(calls, works);
    for (std::size_t index = 0; index < cases.size(); ++index) {
        std::printf("%8.1f ns  %s\n", 1000 * times[index] / static_cast<double>(items), cases[index].first);
    }
}

void time_steps(const Model& model, const AnimationSet& set) {
    const Clip clip = set.clip(0);
    const Binding plain = require(bind(model, set));
    const Binding retargeted = require(bind(model, set, Retarget::Full));
    std::vector<float> scratch(sample_scratch_size(clip.joint_count));
    std::vector<Transform> set_pose(clip.joint_count);
    std::vector<Transform> pose(model.rest_pose().begin(), model.rest_pose().end());
    std::vector<Transform> other = pose;
    std::vector<glm::mat4> matrices(pose.size());
    float time = 0.0F;
    const auto sample = [&] {
        time = time + step < clip.duration() ? time + step : 0.0F;
        sample_clip(clip, time, scratch, set_pose);
    };
    report({{"sample_clip", sample},
            {"apply_pose", [&] { apply_pose(plain, set_pose, other); }},
            {"apply_pose, retargeted", [&] { apply_pose(retargeted, set_pose, other); }},
            {"blend_pose", [&] { blend_pose(pose, other, 0.5F); }},
            {"model_matrices", [&] { model_matrices(model.parents(), pose, matrices); }}},
           5000, 1);
}

void add_crowd(Scene& scene, const Handle<Model>& model, std::span<const Handle<AnimationSet>> sets,
               Retarget retarget) {
    Dice dice;
    for (std::size_t character = 0; character < crowd_size; ++character) {
        Animator& animator = scene.animator(scene.add(model));
        std::vector<MixedClip> clips;
        for (const Handle<AnimationSet>& set : sets) {
            require(animator.bind(set, {.retarget = retarget}));
            clips.push_back({require(animator.clip_id(set->clip(0).name))});
        }
        require(animator.play_mix(clips, {.loop = true, .start = dice.between(0, sets[0]->clip(0).duration())}));
    }
}

void time_crowds(ResourceCache& cache, const Handle<Model>& model, std::span<const Handle<AnimationSet>> sets) {
    std::array<Scene, 3> scenes = {Scene(cache), Scene(cache), Scene(cache)};
    add_crowd(scenes[0], model, sets.first(1), Retarget::Auto);
    add_crowd(scenes[1], model, sets.first(1), Retarget::Full);
    add_crowd(scenes[2], model, sets, Retarget::Auto);
    report({{"Scene::update, for each of 1,000 characters with one clip", [&] { scenes[0].update(step); }},
            {"the same, retargeted", [&] { scenes[1].update(step); }},
            {"the same with a mix of three clips", [&] { scenes[2].update(step); }}},
           5, crowd_size);
}

void time_skinning(const Mesh& mesh) {
    const std::vector<glm::mat4> bones(mesh.joint_count(), to_matrix({{1, 2, 3}, glm::quat(0.6F, 0.0F, 0.8F, 0.0F)}));
    std::vector<glm::vec3> positions(mesh.vertex_count());
    std::vector<glm::vec3> normals(mesh.vertex_count());
    report({{"skin_vertices, for each position and normal", [&] { skin_vertices(mesh, bones, {positions, normals}); }}},
           50, positions.size());
}

void run(std::span<char*> arguments) {
    Mounts mounts;
    require(mounts.add(arguments[0]));
    ResourceCache cache(mounts);
    const Handle<Model> model = require(cache.load<Model>(arguments[1]));
    std::vector<Handle<AnimationSet>> sets;
    for (const char* name : arguments.subspan(2)) {
        sets.push_back(require(cache.load<AnimationSet>(name)));
    }
    time_steps(*model, *sets[0]);
    time_crowds(cache, model, sets);
    const std::string name = arguments[1];
    if (const Handle<Mesh> mesh = require(cache.load<Mesh>(name.substr(0, name.rfind('.')) + ".0.kmesh"));
        mesh->joint_count() > 0) {
        time_skinning(*mesh);
    }
}

} // namespace
} // namespace kiln::test

int main(int count, char** arguments) {
    if (count != 6) {
        std::puts("usage: kiln_animation_benchmark FOLDER MODEL.kmodel SET.kanim SET.kanim SET.kanim");
        return 2;
    }
    try {
        kiln::test::run({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        std::puts(error.what());
        return 1;
    }
    return 0;
}
