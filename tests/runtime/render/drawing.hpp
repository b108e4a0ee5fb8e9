#pragma once

#include "kiln/offscreen.hpp"
#include "kiln/overlay.hpp"
#include "kiln/renderer.hpp"
#include "runtime/render/gl_spy.hpp"
#include "support/game.hpp"

namespace kiln::test {

/// A game with a renderer, whose test is skipped with no driver and fails if the driver has anything to say.
///
/// At first it looks along -Z at the square from -5 to 5 in parallel, ten pixels a metre. All is dark and black.
class Drawing : public Game {
protected:
    void SetUp() override;
    void TearDown() override;

    /// A frame, whose calls are then in `calls`.
    Image draw();
    [[nodiscard]] Image picture();

    /// A square with UVs around its origin, two metres wide, that faces +Z.
    [[nodiscard]] static DynamicMesh square(const DynamicMeshSettings& with = {});
    InstanceId add_square(const Surface& surface, const Transform& transform = {});
    /// One that shows just that colour, in any light.
    [[nodiscard]] static Surface glowing(const glm::vec3& color, float opacity = 1.0F);
    /// Cooks an image with those flags.
    Handle<Texture> texture_of(const Image& image, const Words& flags, const std::string& suffix = ".ktex");

    /// The pixel in which a point of the plane z = 0 is at first.
    [[nodiscard]] static Texel at(const Image& image, double x, double y);

    std::optional<Offscreen> context;
    std::optional<Renderer> renderer;
    Environment environment{.sun = {.color = {}}, .sky = {.ambient = 0.0F}, .backdrop = glm::vec4(0, 0, 0, 1)};
    GlCalls* calls = nullptr;

private:
    int images_ = 0;
};

/// By the formula of the sRGB standard.
[[nodiscard]] Texel encoded(const glm::dvec3& linear);

[[nodiscard]] testing::Matcher<Texel> is_about(const Texel& expected, int tolerance = 2);

/// Pixels whose colour is not that of the top left one.
[[nodiscard]] std::size_t covered(const Image& image);

} // namespace kiln::test
