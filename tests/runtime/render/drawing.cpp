#include "runtime/render/drawing.hpp"

#include <cmath>
#include <cstdlib>
#include <cstring>

#include "base/results.hpp"
#include "os/whole_files.hpp"

namespace kiln::test {

using pipeline::require;

void Drawing::SetUp() {
    // So Mesa gives out the names of deleted objects again, as other drivers do.
    set_variable("force_gl_names_reuse", "true");
    Result<Offscreen> made = Offscreen::create({.debug = true});
    if (!made) {
        ASSERT_EQ(std::getenv("KILN_MUST_DRAW"), nullptr) << made.error().message();
        GTEST_SKIP() << made.error().message();
    }
    context = *std::move(made);
    calls = &spy_on_gl();
    renderer = require(Renderer::create({.shadow_size = 512, .decodes_for_software = false}));
    camera = {.position = {0, 0, 10}, .parallel_height = 10.0F, .far_distance = 100.0F, .size = {100, 100}};
}

void Drawing::TearDown() {
    renderer.reset();
    if (calls != nullptr) {
        EXPECT_THAT(calls->messages, IsEmpty());
    }
}

Image Drawing::picture() {
    const Picture read = renderer->read_picture();
    Image image{read.size.x, read.size.y, std::vector<Texel>(read.rgba.size() / 4), {}};
    std::memcpy(image.texels.data(), read.rgba.data(), read.rgba.size());
    return image;
}

Image Drawing::draw() {
    *calls = {.messages = calls->messages, .largest_allocation = calls->largest_allocation};
    require(renderer->draw(scene, camera, environment));
    const FrameStats& stats = renderer->stats();
    EXPECT_EQ(stats.draw_calls, calls->draws);
    EXPECT_EQ(stats.bytes_uploaded, sum_of(calls->geometry) + sum_of(calls->texels));
    return picture();
}

DynamicMesh Drawing::square(const DynamicMeshSettings& with) {
    DynamicMesh mesh = require(DynamicMesh::create({.vertices = std::max(with.vertices, 4U),
                                                    .indices = 6,
                                                    .tangents = with.tangents,
                                                    .uvs = true,
                                                    .colors = with.colors}));
    const std::array<glm::vec2, 4> corners = {{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}};
    // At the end of its vertices, so that all must have been sent.
    const std::uint32_t first = std::max(with.vertices, 4U) - 4;
    for (std::uint32_t corner = 0; corner < 4; ++corner) {
        mesh.edit_positions()[first + corner] = {corners[corner], 0};
        mesh.edit_normals()[first + corner] = {0, 0, 1};
        mesh.edit_uvs()[first + corner] = corners[corner] * glm::vec2(0.5F, -0.5F) + 0.5F;
    }
    std::ranges::fill(mesh.edit_tangents(), glm::vec4(1, 0, 0, 1));
    require(mesh.set_indices(std::array{first, first + 1, first + 2, first, first + 2, first + 3}));
    return mesh;
}

InstanceId Drawing::add_square(const Surface& surface, const Transform& transform) {
    return scene.add(square(), {std::make_shared<Surface>(surface)}, transform);
}

Surface Drawing::glowing(const glm::vec3& color, float opacity) {
    return {{.base_color = {0, 0, 0, opacity}, .emissive = color, .metallic = 1.0F},
            opacity < 1.0F ? AlphaMode::Blend : AlphaMode::Opaque};
}

Handle<Texture> Drawing::texture_of(const Image& image, const Words& flags, const std::string& suffix) {
    const std::string name = fmt::format("image{}.png", images_++);
    convert(name, png(image), flags);
    return load<Texture>(name + suffix);
}

Texel Drawing::at(const Image& image, double x, double y) {
    return image.texels.at(static_cast<std::size_t>((5 - y) * 10) * image.width +
                           static_cast<std::size_t>((x + 5) * 10));
}

Texel encoded(const glm::dvec3& linear) {
    const auto encode = [](double value) {
        return static_cast<int>(
            std::lround(255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055)));
    };
    return texel(encode(linear.r), encode(linear.g), encode(linear.b));
}

testing::Matcher<Texel> is_about(const Texel& expected, int tolerance) {
    const auto near = [tolerance](double value) {
        return testing::ResultOf([](std::uint8_t own) -> double { return own; }, testing::DoubleNear(value, tolerance));
    };
    return ElementsAre(near(expected[0]), near(expected[1]), near(expected[2]), near(expected[3]));
}

std::size_t covered(const Image& image) {
    return image.texels.size() - std::ranges::count(image.texels, image.texels.front());
}

} // namespace kiln::test
