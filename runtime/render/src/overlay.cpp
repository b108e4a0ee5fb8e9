#include <algorithm>
#include <array>
#include <cstring>

#include "imgui_versions.hpp"
#include "overlay_state.hpp"

namespace kiln {
namespace {

ImVec2 to_imgui(glm::vec2 point) {
    return {point.x, point.y};
}

ImU32 to_imgui(const glm::vec4& color) {
    return ImGui::ColorConvertFloat4ToU32({color.r, color.g, color.b, color.a});
}

bool is_font(std::span<const std::byte> bytes) {
    constexpr std::size_t shortest = 128;
    constexpr std::array<std::string_view, 4> marks = {std::string_view("\0\1\0\0", 4), "true", "OTTO", "ttcf"};
    return bytes.size() >= shortest && bytes.size() <= INT32_MAX &&
           std::any_of(marks.begin(), marks.end(), [bytes](std::string_view mark) {
               return std::memcmp(bytes.data(), mark.data(), mark.size()) == 0;
           });
}

/// Makes a context the current one for as long as it lasts.
class Using {
public:
    explicit Using(ImGuiContext* context) { ImGui::SetCurrentContext(context); }
    Using(const Using&) = delete;
    Using& operator=(const Using&) = delete;
    ~Using() { ImGui::SetCurrentContext(before_); }

private:
    ImGuiContext* before_ = ImGui::GetCurrentContext();
};

constexpr const char* back_end_name = "kiln";

/// The current context, or the one that another overlay's frame has displaced.
ImGuiContext* games_context() {
    ImGuiContext* current = ImGui::GetCurrentContext();
    const bool is_overlays = current != nullptr && ImGui::GetIO().BackendRendererName == back_end_name;
    return is_overlays ? static_cast<Overlay::State*>(ImGui::GetIO().UserData)->displaced : current;
}

} // namespace

Overlay::State::State() {
    const Using none(nullptr);
    context = ImGui::CreateContext();
    ImGui::SetCurrentContext(context);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.BackendRendererName = back_end_name;
    io.UserData = this;
}

Overlay::State::~State() {
    give_way();
    const Using own(context);
    ImGui::DestroyContext(context);
}

void Overlay::State::give_way() const {
    if (ImGui::GetCurrentContext() == context) {
        ImGui::SetCurrentContext(displaced);
    }
}

Result<void> Overlay::State::load_fonts() {
    constexpr std::array<ImWchar, 7> common = {0x20, 0x17F, 0x400, 0x45F, 0x2010, 0x2027, 0};
    const std::span<const std::byte> file = settings.font.bytes();
    const Error unusable{ErrorCode::WrongKind, settings.font.name(), "it is not a TrueType or OpenType font"};
    if (!file.empty() && !is_font(file)) {
        return tl::unexpected(unusable);
    }
    const Using own(context);
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    ImFontGlyphRangesBuilder wanted;
    wanted.AddRanges(common.data());
    wanted.AddText(settings.characters.c_str());
    wanted.BuildRanges(&characters);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 1;
    const float widget_scale = settings.widget_scale >= 0.5F ? std::min(settings.widget_scale, 4.0F) : 0.5F;
    ImGui::GetStyle().ScaleAllSizes(widget_scale);
    for (const float usual : {15.0F, 26.0F, 52.0F}) {
        const float size = std::round(usual * widget_scale);
        // ImGui only reads the bytes.
        fonts.push_back(file.empty() ? render::add_own_font(atlas, size)
                                     : atlas.AddFontFromMemoryTTF(const_cast<std::byte*>(file.data()),
                                                                  static_cast<int>(file.size()), size, &config,
                                                                  characters.Data));
    }
    if (fonts.back() == nullptr || !atlas.Build()) {
        return tl::unexpected(unusable);
    }
    unsigned char* texels = nullptr;
    glm::ivec2 size;
    atlas.GetTexDataAsRGBA32(&texels, &size.x, &size.y);
    atlas.SetTexID(render::to_texture_id(0));
    return DynamicTexture::create(size.x, size.y, false).and_then([&](DynamicTexture texture) {
        images.push_back({.dynamic = texture});
        return texture.set_texels({texels, std::size_t{4} * size.x * size.y});
    });
}

ImDrawList* Overlay::State::canvas() const {
    if (!in_frame) {
        return nullptr;
    }
    ImGui::SetCurrentContext(context);
    return ImGui::GetBackgroundDrawList();
}

Overlay::State::Rectangle Overlay::State::rectangle_at(const Place& place, glm::vec2 pixels) const {
    const auto number = static_cast<int>(place.anchor);
    const glm::vec2 share = glm::vec2(glm::ivec2(number % 3, number / 3)) / 2.0F;
    const glm::vec2 low =
        glm::round(place.pixel.value_or(share * glm::vec2(input.size)) + place.offset * scale - share * pixels);
    return {low, low + glm::round(pixels)};
}

void Overlay::State::add_image(const Place& place, glm::vec2 size, render::OverlayImage image,
                               const ImageStyle& style) {
    const Drawn<Texture> drawn = image.drawn();
    if (ImDrawList* list = canvas();
        list != nullptr && drawn.resource != nullptr && drawn.resource->face_count() == 1) {
        if (images.back().drawn().id != drawn.id) {
            images.push_back(std::move(image));
        }
        const Rectangle where = rectangle_at(place, size * scale);
        list->AddImage(render::to_texture_id(images.size() - 1), to_imgui(where.low), to_imgui(where.high),
                       to_imgui(style.top_left), to_imgui(style.bottom_right), to_imgui(style.tint));
    }
}

const ImDrawData* Overlay::State::finish() {
    if (!std::exchange(in_frame, false)) {
        return nullptr;
    }
    give_way();
    const Using own(context);
    ImGui::Render();
    return ImGui::GetDrawData();
}

Result<Overlay> Overlay::create(const OverlaySettings& settings) {
    auto state = std::make_unique<State>();
    state->settings = settings;
    return state->load_fonts().map([&state] { return Overlay(std::move(state)); });
}

Overlay::Overlay(std::unique_ptr<State> state) : state_(std::move(state)) {}
Overlay::Overlay(Overlay&& other) noexcept = default;
Overlay& Overlay::operator=(Overlay&& other) noexcept = default;
Overlay::~Overlay() = default;

void Overlay::begin(const Input& input) {
    State& state = *state_;
    std::ignore = state.finish();
    state.input = input;
    state.images.resize(1);
    const float reference = state.settings.reference_height;
    state.scale = reference > 0.0F ? static_cast<float>(input.size.y) / reference : 1.0F;
    state.pressed_at = input.was_pressed(Key::MouseLeft) ? input.pointer : state.pressed_at;
    state.on_button = false;
    state.in_frame = true;
    state.displaced = games_context();
    ImGui::SetCurrentContext(state.context);
    ImGui::GetIO().DisplaySize = to_imgui(glm::vec2(input.size));
    ImGui::GetIO().DeltaTime = std::max(1e-5F, input.seconds);
    render::pass_input(input);
    ImGui::NewFrame();
}

void Overlay::label(const Place& place, std::string_view text, const TextStyle& style) {
    ImDrawList* list = state_->canvas();
    const float size = style.size * state_->scale;
    if (list == nullptr || text.empty() || !std::isfinite(size) || size < 1.0F) {
        return;
    }
    ImFont* font = *std::find_if(state_->fonts.begin(), state_->fonts.end() - 1,
                                 [size](const ImFont* one) { return render::size_of(*one) >= size; });
    const char* end = text.data() + text.size();
    const ImVec2 extent = font->CalcTextSizeA(size, FLT_MAX, 0.0F, std::to_address(text.begin()), end);
    const glm::vec2 low = state_->rectangle_at(place, {extent.x, extent.y}).low;
    const auto add = [&](glm::vec2 at, const glm::vec4& color) {
        list->AddText(font, size, to_imgui(at), to_imgui(color), std::to_address(text.begin()), end);
    };
    if (style.shadow) {
        add(low + std::ceil(size / 24), {0.0F, 0.0F, 0.0F, 0.7F * style.color.a});
    }
    add(low, style.color);
}

void Overlay::image(const Place& place, glm::vec2 size, const Handle<Texture>& texture, const ImageStyle& style) {
    state_->add_image(place, size, {.cached = texture}, style);
}

void Overlay::image(const Place& place, glm::vec2 size, const DynamicTexture& texture, const ImageStyle& style) {
    state_->add_image(place, size, {.dynamic = texture}, style);
}

void Overlay::widget_image(glm::vec2 size, const DynamicTexture& texture) {
    if (state_->canvas() != nullptr) {
        state_->images.push_back({.dynamic = texture});
        ImGui::Image(render::to_texture_id(state_->images.size() - 1), to_imgui(size));
    }
}

void Overlay::box(const Place& place, glm::vec2 size, const BoxStyle& style) {
    bar(place, size, 0.0F, style);
}

void Overlay::bar(const Place& place, glm::vec2 size, float share, const BoxStyle& style) {
    ImDrawList* list = state_->canvas();
    if (list == nullptr) {
        return;
    }
    const auto [low, high] = state_->rectangle_at(place, size * state_->scale);
    const float rounding = style.rounding * state_->scale;
    list->AddRectFilled(to_imgui(low), to_imgui(high), to_imgui(style.color), rounding);
    if (share > 0.0F) {
        list->PushClipRect(to_imgui(low), {glm::mix(low.x, high.x, std::min(share, 1.0F)), high.y}, true);
        list->AddRectFilled(to_imgui(low), to_imgui(high), to_imgui(style.accent), rounding);
        list->PopClipRect();
    }
}

bool Overlay::button(const Place& place, glm::vec2 size, std::string_view text, const BoxStyle& style,
                     const TextStyle& text_style) {
    if (state_->canvas() == nullptr) {
        return false;
    }
    const State::Rectangle where = state_->rectangle_at(place, size * state_->scale);
    const auto holds = [&where](glm::vec2 point) {
        return glm::all(glm::greaterThanEqual(point, where.low)) && glm::all(glm::lessThan(point, where.high));
    };
    const Input& input = state_->input;
    const bool hovered = holds(input.pointer) && !ImGui::GetIO().WantCaptureMouse;
    const float sunk = hovered && input.is_down(Key::MouseLeft) ? 0.75F : 1.0F;
    state_->on_button = state_->on_button || hovered;
    box(place, size, {hovered ? style.accent * glm::vec4(glm::vec3(sunk), 1.0F) : style.color, {}, style.rounding});
    label({.anchor = Anchor::Centre, .pixel = (where.low + where.high) / 2.0F}, text, text_style);
    return hovered && input.was_released(Key::MouseLeft) && holds(state_->pressed_at);
}

void Overlay::line(const Camera& camera, glm::vec3 from, glm::vec3 to, const glm::vec4& color, float width) {
    ImDrawList* list = state_->canvas();
    // What is behind the camera has no place in the picture, and what is far outside it none that a float holds well.
    for (const glm::vec4& plane : View(camera).planes) {
        const float start = glm::dot(plane, glm::vec4(from, 1.0F));
        const float end = glm::dot(plane, glm::vec4(to, 1.0F));
        if (start < 0.0F && end < 0.0F) {
            return;
        }
        if (start < 0.0F || end < 0.0F) {
            (start < 0.0F ? from : to) = glm::mix(from, to, start / (start - end));
        }
    }
    const std::optional<glm::vec2> start = camera.project(from);
    const std::optional<glm::vec2> end = camera.project(to);
    if (list != nullptr && start && end) {
        list->AddLine(to_imgui(*start - 0.5F), to_imgui(*end - 0.5F), to_imgui(color), width * state_->scale);
    }
}

bool Overlay::wants_pointer() const {
    const Using own(state_->context);
    return state_->on_button || ImGui::GetIO().WantCaptureMouse;
}

bool Overlay::wants_keys() const {
    const Using own(state_->context);
    return ImGui::GetIO().WantCaptureKeyboard;
}

} // namespace kiln
