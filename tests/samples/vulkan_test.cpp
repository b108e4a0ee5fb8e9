#include <cstring>

#include "base/results.hpp"
#include "runtime/render/drawing.hpp"
#include "vulkan/parade.hpp"

namespace kiln::test {
namespace {

#ifdef KILN_VULKAN_SAMPLE
constexpr std::string_view vulkan_sample = KILN_VULKAN_SAMPLE;
#else
constexpr std::string_view vulkan_sample;
#endif

/// Of the pixels that either picture covers.
struct Disagreement {
    double covered = 0;
    double in_silhouette = 0;
    double in_color = 0;
};

Disagreement compare_pictures(const Image& own, const std::string& pam) {
    Disagreement result;
    std::vector<Texel> others(own.texels.size());
    std::memcpy(others.data(), pam.data() + pam.find("ENDHDR\n") + 7, others.size() * sizeof(Texel));
    for (std::size_t pixel = 0; pixel < others.size(); ++pixel) {
        const Texel &one = own.texels[pixel], &other = others[pixel];
        result.covered += one[3] > 0 || other[3] > 0 ? 1 : 0;
        result.in_silhouette += one[3] != other[3] ? 1 : 0;
        // The OpenGL renderer compresses what is brighter than 0.8.
        const bool is_comparable = one[3] == other[3] && std::max({other[0], other[1], other[2]}) <= 231;
        result.in_color += is_comparable && !is_about(other, 6).Matches(one) ? 1 : 0;
    }
    return result;
}

using VulkanSample = Drawing;

TEST_F(VulkanSample, DrawsWhatTheOpenGlRendererDoesAndTheValidationLayersAreSilent) {
    KILN_NEEDS_POSIX("lavapipe")
    const std::string driver = "/usr/share/vulkan/icd.d/lvp_icd.x86_64.json";
    if (vulkan_sample.empty() || !std::filesystem::exists(driver) ||
        !std::filesystem::exists("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json")) {
        ASSERT_EQ(std::getenv("KILN_MUST_DRAW"), nullptr);
        GTEST_SKIP() << "the sample, lavapipe or the validation layers are missing";
    }
    write("art/maps/wood.png", png(four_colors(64)));
    write("art/ball.mtl", "newmtl paint\nKd 0.2 0.6 0.4\nnewmtl picture\nKd 0.7 0.7 0.7\nmap_Kd maps/wood.png\n");
    write("art/ball.obj", "mtllib ball.mtl\nusemtl paint\n" + obj(art::sphere(1, 24, 32)));
    write("art/box.obj", "mtllib ball.mtl\nusemtl picture\n" + obj(cube()));
    std::filesystem::copy(KILN_SOURCE_DIR "/samples/art/creatures/sprout.fbx", path("art"));
    Arm arm;
    arm.file.add_material(arm.mesh, "skin", {0.7, 0.3, 0.1});
    write("art/arm.fbx", arm.file.binary());
    write("art/kiln.toml", "[[rule]]\nmatch = 'arm.fbx'\ninfluences = 4\n");
    build({"--layout", "interleaved", "--pack", "art.kpack"});

    const Words names = {"ball.obj.kmodel",  "box.obj.kmodel", "sprout.fbx.kmodel",
                         "sprout.fbx.kanim", "arm.fbx.kmodel", "arm.fbx.kanim"};
    // The driver does not free all that it has when it is unloaded.
    Words command = {"env",
                     "VK_ICD_FILENAMES=" + driver,
                     "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
                     "VK_LOADER_DEBUG=layer",
                     "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
                     "ASAN_OPTIONS=detect_leaks=0",
                     std::string(vulkan_sample),
                     "--unlit",
                     "art.kpack",
                     "picture.pam"};
    command.insert(command.end(), names.begin(), names.end());
    const Outcome outcome = run(command);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, testing::ContainsRegex("Insert instance layer .?VK_LAYER_KHRONOS_validation"));
    // The layers would print between these two lines. Three frames have uploaded each mesh once.
    EXPECT_THAT(outcome.out, testing::MatchesRegex(
                                 "device: llvmpipe[^\n]*\n32 instances[^\n]* 3 pipelines, 4 mesh uploads[^\n]*\n"));

    pipeline::require(sample::add_parade(scene, cache, names));
    const auto unlit = std::make_shared<SurfaceExtensions>();
    unlit->unlit = true;
    for (const InstanceId id : scene.children()) {
        for (std::size_t index = 0; index < scene.model(id)->material_count(); ++index) {
            const std::string_view name = scene.model(id)->material(index).name;
            const auto surface = std::make_shared<Surface>(scene.material(id, name).value());
            surface->extensions = unlit;
            ASSERT_TRUE(scene.replace_material(id, name, surface));
        }
    }
    camera = sample::parade_camera();
    scene.update(sample::parade_frames * sample::parade_step);
    EXPECT_TRUE(std::ranges::any_of(collect(), [](const DrawBatch& batch) { return batch.lod > 1; }));
    renderer->settings().samples = 1;
    renderer->settings().anisotropy = 1;
    environment.backdrop = glm::vec4(0);
    const Disagreement off = compare_pictures(draw(), read("picture.pam"));
    EXPECT_THAT(outcome.out, HasSubstr(std::to_string(renderer->stats().triangles) + " triangles"));
    EXPECT_GT(off.covered, 30'000);
    EXPECT_LT(off.in_silhouette / off.covered, 0.001);
    EXPECT_LT(off.in_color / off.covered, 0.005);
}

} // namespace
} // namespace kiln::test
