// Pixels of the material extensions against what their definitions give.

#include "runtime/render/drawing.hpp"

namespace kiln::test {
namespace {

class ExtensionPixels : public Drawing {
protected:
    void add_with(const MaterialFactors& factors, const ExtensionFactors& extensions, const glm::vec3& place) {
        Surface surface{factors};
        surface.extensions = std::make_shared<SurfaceExtensions>(SurfaceExtensions{extensions});
        add_square(surface, {place});
    }
};

TEST_F(ExtensionPixels, AnUnlitSurfaceShowsItsColourInAnyLight) {
    add_with({.base_color = {0.6, 0.3, 0.1, 1}}, {.unlit = true}, {});
    for (const float sun : {0.0F, 5.0F}) {
        environment.sun = {{0, 0, -1}, glm::vec3(sun)};
        EXPECT_THAT(at(draw(), 0, 0), is_about(encoded({0.6, 0.3, 0.1})));
    }
}

TEST_F(ExtensionPixels, SpecularTintAndIorScaleTheHighlight) {
    // Head on and at a roughness of 1, GGX sends a quarter of the reflectance to the eye.
    const MaterialFactors dark{.base_color = {0, 0, 0, 1}};
    add_with(dark, {.specular_tint = {4, 1, 0}}, {-3, 0, 0});
    add_with(dark, {.ior = 3}, {0, 0, 0});
    add_with(dark, {.specular_strength = 0}, {3, 0, 0});
    environment.sun = {{0, 0, -1}, glm::vec3(4)};
    const Image image = draw();
    EXPECT_THAT(at(image, -3, 0), is_about(encoded({0.16, 0.04, 0})));
    EXPECT_THAT(at(image, 0, 0), is_about(encoded(glm::dvec3(0.25))));
    EXPECT_THAT(at(image, 3, 0), is_about(encoded(glm::dvec3(0))));
}

TEST_F(ExtensionPixels, GlassTintsWhatIsBehindItAndAVolumeAbsorbs) {
    add_square(glowing(glm::vec3(0.8F)), {{0, 0, -3}, {1, 0, 0, 0}, glm::vec3(5)});
    add_with({.base_color = {1, 0.5, 0, 1}, .roughness = 0}, {.transmission = 1}, {-2, 0, 0});
    add_with({.roughness = 0},
             {.transmission = 1, .thickness = 2, .attenuation_distance = 1, .attenuation_color = {1, 0.5, 1}},
             {2, 0, 0});
    const Image image = draw();
    EXPECT_THAT(at(image, -2, 0), is_about(encoded(0.8 * 0.96 * glm::dvec3(1, 0.5, 0)), 3));
    EXPECT_THAT(at(image, 2, 0), is_about(encoded(0.8 * 0.96 * glm::dvec3(1, 0.25, 1)), 3));
}

TEST_F(ExtensionPixels, AClearCoatAddsItsOwnHighlightAndSheenShowsAtGrazingAngles) {
    const MaterialFactors dark{.base_color = {0, 0, 0, 1}};
    add_with(dark, {.specular_strength = 0, .clearcoat = 1, .clearcoat_roughness = 1}, {-2, 0, 0});
    add_with(dark, {.specular_strength = 0, .sheen_color = {0, 1, 0}, .sheen_roughness = 0.8F}, {2, 0, 0});
    environment.sun = {{0, 0, -1}, glm::vec3(4)};
    Image image = draw();
    EXPECT_THAT(at(image, -2, 0), is_about(encoded(glm::dvec3(0.04))));
    const int head_on = at(image, 2, 0)[1];
    environment.sun.direction = {0, -2, -1};
    image = draw();
    EXPECT_GT(at(image, 2, 0)[1], head_on + 30);
    EXPECT_EQ(at(image, 2, 0)[0], 0);
}

} // namespace
} // namespace kiln::test
