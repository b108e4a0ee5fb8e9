#include "base/quantities.hpp"
#include <fmt/core.h>

namespace kiln::pipeline {

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with("sh") ? "es" : "s");
}

std::string grouped(std::uint64_t number) {
    return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string triangles_text(std::uint64_t count) {
    return grouped(count) + (count == 1 ? " triangle" : " triangles");
}

std::string readable_size(std::uint64_t bytes) {
    const auto size = static_cast<double>(bytes);
    return size < 1e6   ? fmt::format("{:.1f} kB", size / 1e3)
           : size < 1e9 ? fmt::format("{:.1f} MB", size / 1e6)
                        : fmt::format("{:.2f} GB", size / 1e9);
}

std::string readable_length(float metres) {
    return metres < 1.0F ? fmt::format("{:.3g} mm", metres * 1000)
                         : fmt::format("{:.{}f} m", metres, metres < 100 ? 2 : 0);
}

} // namespace kiln::pipeline
