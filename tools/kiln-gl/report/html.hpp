#pragma once

#include <string>
#include <string_view>

#include "image/image.hpp"

namespace kiln::tool {

/// A page that needs no other file. `title` is text, and `body` is markup.
[[nodiscard]] std::string html_page(std::string_view title, std::string_view body);

/// An `<img>` with the picture in it.
[[nodiscard]] std::string image_element(const pipeline::Image& image);

} // namespace kiln::tool
