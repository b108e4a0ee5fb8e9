#include "files/signature.hpp"

#include <optional>

#include <zlib.h>

#include "base/hashing.hpp"

namespace kiln::pipeline {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view png_end = "\0\0\0\0IEND\xAE\x42\x60\x82"sv;

std::string big_endian(std::uint64_t value) {
    return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
            static_cast<char>(value)};
}

bool is_png(std::string_view content) {
    return content.starts_with("\x89PNG") && content.ends_with(png_end);
}

/// What follows `body` in a signed file. Its length does not depend on the body.
std::string ending_for(std::string_view body, std::string_view command, bool as_png) {
    const std::string text = fmt::format("kiln {} {}", command, to_hex(hash_text(body)));
    if (!as_png) {
        return fmt::format("# {}\n", text);
    }
    constexpr std::size_t type_size = 4;
    const std::string chunk = std::string("tEXtSoftware\0"sv) + text;
    const uLong check = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
    return big_endian(chunk.size() - type_size).append(chunk).append(big_endian(check)).append(png_end);
}

constexpr std::string_view generator_start = "kiln export ";

/// Returns where the name of the program that wrote a glTF, KTX2 or DDS starts, if it is of kiln's form.
std::optional<std::size_t> find_generator(std::string_view content) {
    const bool is_gltf = content.starts_with("glTF") || content.starts_with("{\n\t\"");
    constexpr std::size_t longest_header = 1024;
    const bool is_texture = content.starts_with("\xABKTX") || content.starts_with("DDS ");
    const std::size_t at = is_gltf      ? content.find(generator_start, content.find("\"generator\":"))
                           : is_texture ? content.substr(0, longest_header).find(generator_start)
                                        : std::string_view::npos;
    return at == std::string_view::npos || at + unsigned_generator().size() > content.size() ? std::nullopt
                                                                                             : std::optional(at);
}

} // namespace

std::string unsigned_generator() {
    return std::string(generator_start) + to_hex(Hash());
}

std::string with_signature(std::string content, std::string_view command) {
    if (const std::optional<std::size_t> generator = find_generator(content)) {
        const std::string blank = unsigned_generator();
        content.replace(*generator, blank.size(), blank);
        return content.replace(*generator, blank.size(), std::string(generator_start) + to_hex(hash_text(content)));
    }
    const bool as_png = is_png(content);
    content.resize(content.size() - (as_png ? png_end.size() : 0));
    content += ending_for(content, command, as_png);
    return content;
}

bool has_signature(std::string_view content, std::string_view command) {
    if (find_generator(content)) {
        return command == "export" && with_signature(std::string(content), command) == content;
    }
    const bool as_png = is_png(content);
    const std::size_t length = ending_for("", command, as_png).size();
    return content.size() >= length &&
           content.ends_with(ending_for(content.substr(0, content.size() - length), command, as_png));
}

} // namespace kiln::pipeline
