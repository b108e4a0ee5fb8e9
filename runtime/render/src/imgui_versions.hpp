#pragma once

// All that differs between Dear ImGui 1.86 and 1.92.

#include <imgui.h>

#include "kiln/input.hpp"

namespace kiln::render {

/// Gives the current context a frame's pointer, keys and text.
void pass_input(const Input& input);

/// ImGui's own font, at about that size.
ImFont* add_own_font(ImFontAtlas& atlas, float size);
/// The height in pixels that it was drawn at.
[[nodiscard]] float size_of(const ImFont& font);

[[nodiscard]] ImTextureID to_texture_id(std::size_t number);
[[nodiscard]] std::size_t texture_number(const ImDrawCmd& command);

} // namespace kiln::render
