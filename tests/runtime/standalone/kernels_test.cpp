#include <cstring>

#include <gmock/gmock.h>

#include "kernels.hpp"
#include "kiln/binding.hpp"
#include "kiln/sampling.hpp"
#include "support/dice.hpp"

namespace kiln::test {
namespace {

/// Each instruction set's kernels are compared with the portable ones, which other tests check against arithmetic.
class SimdKernels : public testing::Test {
protected:
    void SetUp() override {
        if (&best_kernels() == &portable_kernels) {
            GTEST_SKIP() << "this CPU has no SIMD kernels";
        }
    }

    float number() { return static_cast<float>(dice_.below(2001)) / 1000.0F - 1.0F; }
    glm::vec3 point() { return {number(), number(), number()}; }

    std::vector<Transform> random_pose(std::size_t count) {
        std::vector<Transform> pose(count);
        for (Transform& joint : pose) {
            joint = {point(), glm::normalize(glm::quat(number(), point())), 1.0F + 0.2F * point()};
        }
        return pose;
    }

    /// `work` returns a vector of things that are made of floats.
    template <class Work>
    static void expect_agreement(Work work) {
        const auto floats_by = [&](const Kernels& kernels) {
            const auto made = work(kernels);
            std::vector<float> floats(made.size() * sizeof made[0] / sizeof(float));
            std::memcpy(floats.data(), made.data(), floats.size() * sizeof(float));
            return floats;
        };
        EXPECT_THAT(floats_by(best_kernels()),
                    testing::Pointwise(testing::FloatNear(5e-4F), floats_by(portable_kernels)));
    }

private:
    Dice dice_{7};
};

TEST_F(SimdKernels, BlendMultiplyAndBoundPoses) {
    const std::vector<Transform> from = random_pose(21);
    const std::vector<Transform> to = random_pose(from.size());
    std::vector<float> mask;
    std::vector<std::int32_t> parents;
    std::vector<Box> boxes(from.size());
    for (std::size_t joint = 0; joint < from.size(); ++joint) {
        mask.push_back(number() + 0.5F);
        parents.push_back(static_cast<std::int32_t>(joint / 2) - 1);
        boxes[joint].add(point());
        boxes[joint].add(point());
    }
    expect_agreement([&](const Kernels& kernels) {
        std::vector<Transform> pose = from;
        kernels.blend(pose, to, 0.6F, mask);
        return pose;
    });
    std::vector<glm::mat4> matrices(from.size());
    expect_agreement([&](const Kernels& kernels) {
        kernels.model_matrices(parents, from, matrices);
        return matrices;
    });
    expect_agreement([&](const Kernels& kernels) { return std::vector{kernels.bounds(boxes, matrices, 0.1F)}; });
}

TEST_F(SimdKernels, MapJoints) {
    const std::vector<Transform> joints = random_pose(2);
    JointMap map{.scale_axes = {0, 3, 1, 2}, .scale_factors = {0, 1, 2, 3}, .scale_offsets = {0, 4, 5, 6}, .joint = 1};
    for (auto& [translation, rotation] : map.columns) {
        translation = {point(), 0.0F};
        rotation = {point(), number()};
    }
    expect_agreement([&](const Kernels& kernels) {
        std::vector<Transform> nodes(1);
        kernels.map_joints({&map, 1}, joints.data(), nodes.data());
        return nodes;
    });
}

TEST_F(SimdKernels, CullAndScan) {
    std::array<std::vector<float>, 4> columns;
    for (std::vector<float>& column : columns) {
        std::generate_n(std::back_inserter(column), 64, [this] { return number(); });
    }
    std::array<glm::vec4, 6> planes{};
    std::ranges::generate(planes, [this] { return glm::vec4(point(), 0.9F); });
    expect_agreement([&](const Kernels& kernels) {
        std::vector<std::uint32_t> inside(64);
        inside.resize(kernels.cull({columns[0], columns[1], columns[2], columns[3]}, planes, inside.data()));
        return std::vector<float>(inside.begin(), inside.end());
    });
    const auto bytes = std::as_bytes(std::span(columns[0]).first(61));
    for (const std::size_t size : {1, 2, 4}) {
        EXPECT_EQ(best_kernels().largest(bytes, size), portable_kernels.largest(bytes, size));
    }
}

TEST_F(SimdKernels, SampleAndSkinACharacter) {
    const std::string sprout = KILN_SOURCE_DIR "/tests/formats/v1/files/sprout.fbx";
    const AnimationSet set = open_file<AnimationSet>(sprout + ".kanim").value();
    expect_agreement([&](const Kernels& kernels) {
        std::vector<float> scratch(sample_scratch_size(set.joint_count()));
        std::vector<Transform> pose(set.joint_count());
        kernels.sample(set.clip(0), frames_at(set.clip(0), 0.37F), scratch, pose);
        return pose;
    });
    const Mesh mesh = open_file<Mesh>(sprout + ".0.kmesh").value();
    std::vector<glm::mat4> bones;
    std::ranges::transform(random_pose(mesh.joint_count()), std::back_inserter(bones), [](Transform joint) {
        joint.rotation = glm::normalize(joint.rotation + glm::quat(3, 0, 0, 0));
        return to_matrix(joint);
    });
    expect_agreement([&](const Kernels& kernels) {
        std::vector<glm::vec3> both(2 * std::size_t{mesh.vertex_count()});
        const std::span all(both);
        kernels.skin(SkinStreams(mesh), bones, {all.first(mesh.vertex_count()), all.last(mesh.vertex_count())}, 0);
        return both;
    });
}

} // namespace
} // namespace kiln::test
