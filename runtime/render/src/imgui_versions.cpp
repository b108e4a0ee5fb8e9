#include "imgui_versions.hpp"

#include <array>
#include <bit>
#include <cmath>

namespace kiln::render {
namespace {

/// Those that ImGui's own widgets use.
constexpr auto keys = std::to_array<std::pair<Key, ImGuiKey>>({{Key::Tab, ImGuiKey_Tab},
                                                               {Key::Left, ImGuiKey_LeftArrow},
                                                               {Key::Right, ImGuiKey_RightArrow},
                                                               {Key::Up, ImGuiKey_UpArrow},
                                                               {Key::Down, ImGuiKey_DownArrow},
                                                               {Key::PageUp, ImGuiKey_PageUp},
                                                               {Key::PageDown, ImGuiKey_PageDown},
                                                               {Key::Home, ImGuiKey_Home},
                                                               {Key::End, ImGuiKey_End},
                                                               {Key::Delete, ImGuiKey_Delete},
                                                               {Key::Backspace, ImGuiKey_Backspace},
                                                               {Key::Space, ImGuiKey_Space},
                                                               {Key::Enter, ImGuiKey_Enter},
                                                               {Key::Escape, ImGuiKey_Escape},
                                                               {Key::A, ImGuiKey_A},
                                                               {Key::C, ImGuiKey_C},
                                                               {Key::V, ImGuiKey_V},
                                                               {Key::X, ImGuiKey_X},
                                                               {Key::Y, ImGuiKey_Y},
                                                               {Key::Z, ImGuiKey_Z}});
constexpr std::array buttons = {Key::MouseLeft, Key::MouseRight, Key::MouseMiddle};

} // namespace

#if IMGUI_VERSION_NUM >= 19200

void pass_input(const Input& input) {
    ImGuiIO& io = ImGui::GetIO();
    io.ConfigInputTrickleEventQueue = false;
    io.AddMousePosEvent(input.pointer.x, input.pointer.y);
    io.AddMouseWheelEvent(0.0F, input.wheel);
    for (std::size_t button = 0; button < buttons.size(); ++button) {
        io.AddMouseButtonEvent(static_cast<int>(button), input.is_down(buttons[button]));
    }
    io.AddKeyEvent(ImGuiMod_Shift, input.is_down(Key::Shift));
    io.AddKeyEvent(ImGuiMod_Ctrl, input.is_down(Key::Control));
    io.AddKeyEvent(ImGuiMod_Alt, input.is_down(Key::Alt));
    for (const auto& [key, name] : keys) {
        io.AddKeyEvent(name, input.is_down(key));
    }
    for (const char32_t character : input.text) {
        io.AddInputCharacter(character);
    }
}

ImFont* add_own_font(ImFontAtlas& atlas, float size) {
    ImFontConfig config;
    config.SizePixels = size;
    return atlas.AddFontDefaultVector(&config);
}

float size_of(const ImFont& font) {
    return font.LegacySize;
}

#else

void pass_input(const Input& input) {
    ImGuiIO& io = ImGui::GetIO();
    io.MousePos = {input.pointer.x, input.pointer.y};
    io.MouseWheel = input.wheel;
    for (std::size_t button = 0; button < buttons.size(); ++button) {
        io.MouseDown[button] = input.is_down(buttons[button]);
    }
    io.KeyShift = input.is_down(Key::Shift);
    io.KeyCtrl = input.is_down(Key::Control);
    io.KeyAlt = input.is_down(Key::Alt);
    for (const auto& [key, name] : keys) {
        io.KeyMap[name] = static_cast<int>(key);
        io.KeysDown[static_cast<int>(key)] = input.is_down(key);
    }
    for (const char32_t character : input.text) {
        io.AddInputCharacter(character);
    }
}

ImFont* add_own_font(ImFontAtlas& atlas, float size) {
    // It is made of pixels, and sharp only at whole multiples of this.
    constexpr float own_size = 13.0F;
    ImFontConfig config;
    config.SizePixels = own_size * std::round(size / own_size);
    config.OversampleH = 1;
    config.PixelSnapH = true;
    return atlas.AddFontDefault(&config);
}

float size_of(const ImFont& font) {
    return font.FontSize;
}

#endif

ImTextureID to_texture_id(std::size_t number) {
    return std::bit_cast<ImTextureID>(number + 1);
}

std::size_t texture_number(const ImDrawCmd& command) {
    return std::bit_cast<std::size_t>(command.GetTexID()) - 1;
}

} // namespace kiln::render
