#include "export/gltf/gltf_file.hpp"

#include <cctype>

#include "base/limits.hpp"
#include "base/paths.hpp"
#include "files/signature.hpp"

namespace kiln::pipeline::gltf_export {
namespace {

std::string to_uri(std::string_view name) {
    std::string uri;
    for (const char letter : name) {
        const auto code = static_cast<unsigned char>(letter);
        const bool is_plain =
            code < 0x80 && (std::isalnum(code) != 0 || letter == '.' || letter == '_' || letter == '-');
        uri += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", code);
    }
    return uri;
}

void pad_to_words(std::string& bytes, char filler) {
    bytes.resize((bytes.size() + 3) / 4 * 4, filler);
}

std::string glb_word(std::size_t value) {
    if (value > std::numeric_limits<std::uint32_t>::max()) {
        fail(Code::Limit, "a .glb holds 4 GiB at most; export a .gltf or a coarser LOD");
    }
    const auto word = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(value));
    return {word.begin(), word.end()};
}

} // namespace

void set_extras(Json& object, const Properties& properties) {
    for (std::size_t index = 0; index < properties.size(); ++index) {
        const auto [name, text, numbers] = properties[index];
        object["extras"][std::string(name)] = numbers.empty()       ? Json(text)
                                              : numbers.size() == 1 ? Json(numbers[0])
                                                                    : Json(std::vector(numbers.begin(), numbers.end()));
    }
}

GltfFile::GltfFile(Path path, std::string stem)
    : path_(std::move(path)), stem_(std::move(stem)), is_binary_(extension_of(path_.string()) == "glb") {
    root_["asset"] = {{"version", "2.0"}, {"generator", unsigned_generator()}};
}

std::size_t GltfFile::add(const char* list, Json object) {
    root_[list].push_back(std::move(object));
    return root_[list].size() - 1;
}

Json& GltfFile::extension(Json& object, const std::string& name) {
    extensions_.insert(name);
    Json& found = object["extensions"][name];
    if (found.is_null()) {
        found = Json::object();
    }
    return found;
}

std::size_t GltfFile::add_view(ByteSpan bytes, std::optional<int> target) {
    Json view = {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}};
    if (target) {
        view["target"] = *target;
    }
    buffer_ += as_text(bytes);
    pad_to_words(buffer_, '\0');
    return add("bufferViews", std::move(view));
}

template <class Number>
std::size_t GltfFile::add_accessor(std::span<const Number> numbers, std::size_t width, AccessorUse use) {
    // The numbers are OpenGL's.
    constexpr int array_buffer = 34962;
    constexpr int element_array_buffer = 34963;
    constexpr int component_type = std::is_floating_point_v<Number> ? 5126
                                   : sizeof(Number) == 1            ? 5121
                                   : sizeof(Number) == 2            ? 5123
                                                                    : 5125;
    const std::optional<int> target = use == AccessorUse::Positions || use == AccessorUse::Attribute
                                          ? std::optional(array_buffer)
                                      : use == AccessorUse::Indices ? std::optional(element_array_buffer)
                                                                    : std::nullopt;
    Json accessor = {{"bufferView", add_view(std::as_bytes(numbers), target)},
                     {"componentType", component_type},
                     {"count", numbers.size() / width},
                     {"type", width == 1    ? "SCALAR"
                              : width == 16 ? "MAT4"
                                            : fmt::format("VEC{}", width)}};
    if (use == AccessorUse::Positions || use == AccessorUse::Times) {
        std::vector<Number> least(numbers.begin(), numbers.begin() + static_cast<std::ptrdiff_t>(width));
        std::vector<Number> most = least;
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            least[index % width] = std::min(least[index % width], numbers[index]);
            most[index % width] = std::max(most[index % width], numbers[index]);
        }
        accessor["min"] = least;
        accessor["max"] = most;
    }
    return add("accessors", std::move(accessor));
}

template std::size_t GltfFile::add_accessor(std::span<const float>, std::size_t, AccessorUse);
template std::size_t GltfFile::add_accessor(std::span<const std::uint8_t>, std::size_t, AccessorUse);
template std::size_t GltfFile::add_accessor(std::span<const std::uint16_t>, std::size_t, AccessorUse);
template std::size_t GltfFile::add_accessor(std::span<const std::uint32_t>, std::size_t, AccessorUse);

std::size_t GltfFile::add_image(const Bytes& png) {
    if (is_binary_) {
        return add("images", {{"mimeType", "image/png"}, {"bufferView", add_view(png, std::nullopt)}});
    }
    const std::string name = fmt::format("{}.gltf.{}.png", stem_, files_.size());
    files_.push_back({path_.parent_path() / name, std::string(as_text(png))});
    return add("images", {{"uri", to_uri(name)}});
}

std::vector<ExportedFile> GltfFile::finish() && {
    if (!extensions_.empty()) {
        root_["extensionsUsed"] = extensions_;
    }
    if (!buffer_.empty()) {
        add("buffers", {{"byteLength", buffer_.size()}});
    }
    if (!is_binary_ && !buffer_.empty()) {
        root_["buffers"][0]["uri"] = to_uri(stem_ + ".bin");
        files_.push_back({path_.parent_path() / (stem_ + ".bin"), std::exchange(buffer_, {})});
    }
    std::string text = root_.dump(is_binary_ ? -1 : 1, '\t', false, Json::error_handler_t::replace);
    if (is_binary_) {
        constexpr std::size_t headers_size = 20;
        pad_to_words(text, ' ');
        const std::string buffer_header = buffer_.empty() ? "" : glb_word(buffer_.size()) + std::string("BIN\0", 4);
        const std::size_t size = headers_size + text.size() + buffer_header.size() + buffer_.size();
        text = fmt::format("glTF{}{}{}JSON{}{}{}", glb_word(2), glb_word(size), glb_word(text.size()), text,
                           buffer_header, buffer_);
    }
    files_.push_back({path_, std::move(text)});
    return std::move(files_);
}

} // namespace kiln::pipeline::gltf_export
