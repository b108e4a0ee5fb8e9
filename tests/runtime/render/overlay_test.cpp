#include <cmath>

#include <epoxy/gl.h>
#include <imgui.h>

#include "base/results.hpp"
#include "input_queue.hpp"
#include "os/whole_files.hpp"
#include "runtime/render/drawing.hpp"

namespace kiln::test {
namespace {

constexpr BoxStyle plain{{1, 0, 0, 1}, {0, 1, 0, 1}, 0.0F};

class Overlays : public Drawing {
protected:
    Image shown(const std::function<void()>& add_items) {
        draw();
        overlay.begin(input);
        add_items();
        EXPECT_TRUE(renderer->draw(overlay));
        input.next_frame();
        return picture();
    }

    /// Left, top, right and bottom of the pixels that are not black.
    static glm::uvec4 extent_of(const Image& image) {
        glm::uvec2 low(UINT32_MAX);
        glm::uvec2 high(0);
        for (std::uint32_t index = 0; index < image.texels.size(); ++index) {
            if (image.texels[index] != texel(0, 0, 0)) {
                low = glm::min(low, {index % image.width, index / image.width});
                high = glm::max(high, {index % image.width + 1, index / image.width + 1});
            }
        }
        return {low, high};
    }

    Overlay overlay = *Overlay::create({.reference_height = 100.0F});
    Input input{.size = {100, 100}};
};

TEST_F(Overlays, AnchorsItemsAndScalesThemWithThePicture) {
    const auto box_at = [this](const Place& place) {
        return extent_of(shown([&] { overlay.box(place, {20, 10}, plain); }));
    };
    EXPECT_EQ(box_at({Anchor::TopLeft, {3, 4}}), glm::uvec4(3, 4, 23, 14));
    EXPECT_EQ(box_at({Anchor::Centre}), glm::uvec4(40, 45, 60, 55));
    EXPECT_EQ(box_at({Anchor::Bottom, {0, -2}, glm::vec2(30, 50)}), glm::uvec4(20, 38, 40, 48));
    input.size = {300, 200};
    EXPECT_EQ(box_at({Anchor::BottomRight, {-5, -5}}), glm::uvec4(250, 170, 290, 190));
}

TEST_F(Overlays, KeepTheirColoursAsTheSceneDoesOverATransparentBackdrop) {
    environment.backdrop = glm::vec4(0.0F);
    add_square(glowing({0.5, 0.2, 0}, 0.5F));
    const Image image = shown([this] { overlay.box({}, {10, 10}, {{1, 0.5, 0, 0.5}, {}, 0.0F}); });
    EXPECT_THAT(at(image, -4.5, 4.5), is_about(texel(255, 128, 0, 128)));
    Texel expected = encoded({0.5, 0.2, 0});
    expected[3] = 128;
    EXPECT_THAT(at(image, 0, 0), is_about(expected, 3));
}

TEST_F(Overlays, GiveAGamesOwnImGuiContextBack) {
    ImGuiContext* own = ImGui::CreateContext();
    ImGui::SetCurrentContext(own);
    {
        Overlay other = *Overlay::create();
        std::ignore = other.wants_keys();
        EXPECT_EQ(ImGui::GetCurrentContext(), own);
        other.begin(input);
        EXPECT_NE(ImGui::GetCurrentContext(), own);
        shown([this] { overlay.label({}, "Hello"); });
        EXPECT_EQ(ImGui::GetCurrentContext(), own);
        other.label({}, "Again");
    }
    EXPECT_EQ(ImGui::GetCurrentContext(), own);
    ImGui::DestroyContext(own);
}

TEST_F(Overlays, AreDrawnAlikeInAGamesUsedContextAndGoToItsFramebuffer) {
    add_square(glowing({0.5, 0, 0}));
    add_square(glowing({0, 0.5, 0}), {{1, 1, 1}});
    const auto add_box = [this] { overlay.box({}, {10, 10}, plain); };
    const Image expected = shown(add_box);
    glDepthRange(1, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 1);
    for (const GLenum capability : {GL_CLIP_DISTANCE0, GL_COLOR_LOGIC_OP, GL_SAMPLE_MASK, GL_SCISSOR_TEST}) {
        glEnable(capability);
    }
    glSampleMaski(0, 0);
    EXPECT_EQ(shown(add_box).texels, expected.texels);

    GLuint texture = 0;
    GLuint framebuffer = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, 100, 100);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    renderer->present({100, 100}, framebuffer);
    std::vector<Texel> rows(100 * 100);
    glGetTextureImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, 4 * 100 * 100, rows.data());
    // OpenGL's first row is the lowest.
    EXPECT_THAT(rows[60 * 100 + 60], is_about(encoded({0, 0.5, 0})));
    EXPECT_EQ(rows[99 * 100], texel(255, 0, 0));
}

TEST_F(Overlays, FillsABarByItsShareOverTheScene) {
    add_square(glowing({0, 0, 0.5}), {.scale = glm::vec3(5)});
    const Image image =
        shown([this] { overlay.bar({Anchor::Centre}, {80, 20}, 0.25F, {{1, 0, 0, 0.5}, plain.accent, 0}); });
    EXPECT_EQ(at(image, -2.15, 0), green);
    EXPECT_THAT(at(image, -1.85, 0), is_about(texel(128, 0, 94)));
    EXPECT_THAT(at(image, 0, 2), is_about(texel(0, 0, 188)));
}

TEST_F(Overlays, DrawsTextAsItIsAndAtItsSize) {
    const auto extent = [this](const std::string& text, float size) {
        return glm::dvec4(extent_of(shown([&] { overlay.label({Anchor::Centre}, text, {size}); })));
    };
    const glm::dvec4 small = extent("%s##n", 13);
    const glm::dvec4 large = extent("%s##n", 26);
    EXPECT_NEAR((large.x + large.z) / 2, 50, 3);
    EXPECT_NEAR((large.z - large.x) / (small.z - small.x), 2, 0.15);
    const glm::dvec4 plain_letters = extent("mmmmm", 26);
    EXPECT_NEAR(large.z - large.x, plain_letters.z - plain_letters.x, 4);
    EXPECT_THAT(Overlay::create({.font = Blob::from_vector(pipeline::Bytes(500), "a.ttf")}).error().message(),
                HasSubstr("a.ttf"));
}

TEST_F(Overlays, AButtonIsClickedByAPressAndAReleaseOnIt) {
    const auto clicks = [this](glm::vec2 pointer, bool down) {
        input.pointer = pointer;
        input.set_down(Key::MouseLeft, down);
        bool clicked = false;
        shown([&] { clicked = overlay.button({Anchor::Centre}, {40, 20}, "Go"); });
        return clicked;
    };
    EXPECT_FALSE(clicks({35, 45}, true));
    EXPECT_TRUE(overlay.wants_pointer());
    EXPECT_TRUE(clicks({65, 55}, false));
    EXPECT_FALSE(clicks({65, 55}, false));
    EXPECT_FALSE(clicks({5, 5}, true) || clicks({50, 50}, false));
    EXPECT_FALSE(clicks({50, 50}, true) || clicks({5, 5}, false));
    EXPECT_FALSE(overlay.wants_pointer());
}

TEST_F(Overlays, CutsALineWhereItLeavesTheView) {
    camera = {.size = {100, 100}};
    const glm::uvec4 extent =
        extent_of(shown([this] { overlay.line(camera, {0, 0, -5}, {1, 0, 5}, glm::vec4(1), 2); }));
    EXPECT_NEAR(extent.x, 50, 1);
    EXPECT_EQ(extent.z, 100U);
    EXPECT_NEAR(extent.y + extent.w, 100, 1);
}

TEST_F(Overlays, TheDriverDecodesEachFormatToTheSourceImage) {
    const Image source = paint(100, 100, [](int x, int y) {
        const auto wave = [](double phase) { return static_cast<int>(128 + 100 * std::sin(phase)); };
        return texel(wave(0.05 * x), wave(0.04 * y + 1), wave(0.03 * (x + y)));
    });
    struct Case {
        std::string format;
        std::size_t channels;
        double decibels;
    };
    for (const auto& [format, channels, decibels] :
         {Case{"rgba8", 3, 55}, {"bc7", 3, 38}, {"bc1", 3, 34}, {"bc4", 1, 48}, {"bc5", 2, 48}}) {
        const Handle<Texture> texture = texture_of(source, {"--format", format});
        const Image image = shown([&] { overlay.image({}, {100, 100}, texture); });
        EXPECT_GT(psnr(image, source, channels), decibels) << format;
        EXPECT_GT(psnr(image, decoded(*texture), channels), 48) << format;
        Renderer decoding = pipeline::require(Renderer::create());
        std::swap(*renderer, decoding);
        EXPECT_GT(psnr(shown([&] { overlay.image({}, {100, 100}, texture); }), image, channels), 48) << format;
        std::swap(*renderer, decoding);
    }
}

TEST(InputQueue, SpreadsOverFramesWhatWouldHideInOne) {
    using Queue = render::InputQueue;
    Queue queue;
    for (const Queue::Event& event : std::initializer_list<Queue::Event>{
             Queue::Move{{10, 10}, false}, Queue::KeyChange{Key::MouseLeft, true}, Queue::Move{{15, 10}, true},
             Queue::Move{{30, 10}, true}, Queue::KeyChange{Key::MouseLeft, false}, Queue::KeyChange{Key::Control, true},
             Queue::KeyChange{Key::Z, true}, U'z', Queue::KeyChange{Key::Control, false}}) {
        queue.add(event);
    }
    Input input;
    const auto next = [&]() -> const Input& {
        queue.deal(input);
        return input;
    };
    EXPECT_FALSE(next().is_down(Key::MouseLeft));
    EXPECT_TRUE(next().was_pressed(Key::MouseLeft) && input.pointer == glm::vec2(10, 10));
    EXPECT_TRUE(next().is_down(Key::MouseLeft) && input.pointer_motion == glm::vec2(20, 0));
    EXPECT_TRUE(next().was_released(Key::MouseLeft));
    EXPECT_TRUE(next().was_pressed(Key::Z) && input.is_down(Key::Control) && input.text == U"z");
    EXPECT_TRUE(next().was_released(Key::Control) && input.text.empty());
}

} // namespace
} // namespace kiln::test
