#include "import/obj/mtl.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "files/file_sniffing.hpp"
#include "import/dropped_features.hpp"
#include "import/obj/cursor.hpp"

namespace kiln::pipeline::obj {
namespace {

/// A texture statement: options, which may stand before or after the name, and a name that may hold blanks.
class MapParser {
public:
    explicit MapParser(std::string line) : line_(std::move(line)) {
        for (std::size_t start = line_.find_first_not_of(' '); start != std::string::npos;) {
            const std::size_t end = std::min(line_.find(' ', start), line_.size());
            words_.push_back(std::string_view(line_).substr(start, end - start));
            start = line_.find_first_not_of(' ', end);
        }
        while (next_ < words_.size()) {
            const std::string_view word = words_[next_++];
            if (!read_option(fold(word))) {
                name_ = {name_.empty() ? word.data() : name_.data(), word.data() + word.size()};
            }
        }
    }
    MapParser(const MapParser&) = delete;

    [[nodiscard]] double bump_multiplier() const { return bump_multiplier_; }

    [[nodiscard]] std::optional<SourceTexture> texture() const {
        const bool quoted = name_.size() > 1 && name_.starts_with('"') && name_.ends_with('"');
        const std::string_view name = quoted ? name_.substr(1, name_.size() - 2) : name_;
        SourceTexture texture{.references = {std::string(name)}, .sampling = sampling_};
        set_uv_transform(texture.sampling, scale_, 0.0, offset_);
        // Blender has written a lone dot for an image that was never saved.
        return name.empty() || name == "." ? std::nullopt : std::optional(texture);
    }

private:
    /// The last word is the name, if there is none yet, even if it could be a number.
    [[nodiscard]] bool has_argument() const { return next_ + (name_.empty() ? 1 : 0) < words_.size(); }

    glm::dvec3 read_numbers(int most, glm::dvec3 values) {
        for (int index = 0; index < most && has_argument() && parse_number(words_[next_]); ++index) {
            values[index] = *parse_number(words_[next_++]);
        }
        return values;
    }

    std::string read_word() { return has_argument() ? fold(words_[next_++]) : ""; }

    bool read_option(const std::string& option) {
        if (option == "-s" || option == "-o") {
            glm::dvec2& vector = option == "-s" ? scale_ : offset_;
            vector = read_numbers(3, {vector, 0.0});
        } else if (option == "-bm") {
            bump_multiplier_ = read_numbers(1, glm::dvec3(1.0)).x;
        } else if (option == "-clamp") {
            sampling_.wrap_u = sampling_.wrap_v = read_word() == "on" ? Wrap::Clamp : Wrap::Repeat;
        } else if (option == "-imfchan") {
            const std::size_t channel = std::string_view("rgbm").find(read_word());
            sampling_.channel = channel < 4 ? static_cast<std::uint8_t>(channel) : 0;
        } else if (option == "-t" || option == "-mm" || option == "-boost" || option == "-texres") {
            read_numbers(option == "-t" ? 3 : option == "-mm" ? 2 : 1, {});
        } else if (option == "-blendu" || option == "-blendv" || option == "-cc" || option == "-type" ||
                   option == "-colorspace") {
            read_word();
        } else {
            return false;
        }
        return true;
    }

    std::string line_;
    std::vector<std::string_view> words_;
    std::size_t next_ = 0;
    std::string_view name_;
    TextureSampling sampling_;
    glm::dvec2 scale_{1.0};
    glm::dvec2 offset_{0.0};
    double bump_multiplier_ = 1.0;
};

/// Reads the statements of one material.
class MaterialParser {
public:
    MaterialParser(std::string name, const std::string& path) : result_{{}, Diagnostics(path)} {
        result_.material.name = std::move(name);
    }

    void read(const std::string& keyword, Cursor& cursor, const Place& place) {
        static const std::map<std::string_view, TextureRole> roles = {
            {"map_kd", TextureRole::BaseColor},    {"map_d", TextureRole::Opacity},
            {"map_opacity", TextureRole::Opacity}, {"map_tr", TextureRole::Opacity},
            {"norm", TextureRole::Normal},         {"map_kn", TextureRole::Normal},
            {"map_normal", TextureRole::Normal},   {"bump", TextureRole::Normal},
            {"map_bump", TextureRole::Normal},     {"map_pm", TextureRole::Metallic},
            {"map_pr", TextureRole::Roughness},    {"map_ks", TextureRole::Specular},
            {"map_ke", TextureRole::Emissive},     {"map_emissive", TextureRole::Emissive},
            {"map_ao", TextureRole::Occlusion}};
        if (const auto role = roles.find(keyword); role != roles.end()) {
            read_map(role->second, keyword.ends_with("bump"), cursor, place);
        } else if (keyword == "disp" || keyword == "map_disp" || keyword == "decal" || keyword == "map_ns" ||
                   keyword == "map_refl") {
            warn_texture_dropped(result_.warnings, result_.material.name, keyword + " texture", place);
        } else if (keyword == "kd" || keyword == "ks" || keyword == "ke" || keyword == "d" || keyword == "tr" ||
                   keyword == "ns" || keyword == "pr" || keyword == "pm") {
            read_factor(keyword, cursor, place);
        }
    }

    LibraryMaterial finish() && {
        SourceMaterial& material = result_.material;
        // Some exporters write Tr for opacity, so a Tr of 1 means solid far more often than unseen.
        const float transparency = factor("tr", TextureRole::Opacity, 0.0F, false).x;
        const float opacity = factor("d", TextureRole::Opacity, transparency < 1.0F ? 1.0F - transparency : 1.0F).x;
        material.base_color = {factor("kd", TextureRole::BaseColor, 1.0F), opacity};
        material.specular = factor("ks", TextureRole::Specular, 0.0F);
        material.emissive = factor("ke", TextureRole::Emissive, 0.0F);
        material.metallic = factor("pm", TextureRole::Metallic, 0.0F).x;
        const float of_exponent = roughness_of_exponent(factor("ns", TextureRole::Roughness, 0.0F, false).x);
        material.roughness = factor("pr", TextureRole::Roughness, of_exponent).x;
        return std::move(result_);
    }

private:
    /// A factor multiplies its map. One that is missing or zero, as Maya writes it, is not meant to hide the map.
    [[nodiscard]] glm::vec3 factor(const std::string& keyword, TextureRole role, float fallback,
                                   bool multiplies = true) const {
        const auto found = factors_.find(keyword);
        if (multiplies && result_.material.texture(role) &&
            (found == factors_.end() || found->second == glm::vec3(0.0F))) {
            return glm::vec3(1.0F);
        }
        return found == factors_.end() ? glm::vec3(fallback) : found->second;
    }

    void read_factor(const std::string& keyword, Cursor& cursor, const Place& place) {
        if (Cursor ahead = cursor; fold(ahead.word()) == "-halo") {
            cursor = ahead;
        }
        std::vector<float> numbers;
        for (std::optional<double> number; numbers.size() < 3 && cursor.has_word() && (number = cursor.number());) {
            numbers.push_back(static_cast<float>(*number));
        }
        if (numbers.size() == 1 && !cursor.has_word()) {
            numbers.resize(3, numbers[0]);
        }
        if (numbers.size() == 3 && std::isfinite(numbers[0] + numbers[1] + numbers[2])) {
            factors_[keyword] = {numbers[0], numbers[1], numbers[2]};
        } else {
            result_.warnings.warn(Code::LineIgnored,
                                  fmt::format("'{}' of material '{}' needs one number or three, and is ignored",
                                              keyword, result_.material.name),
                                  place);
        }
    }

    void read_map(TextureRole role, bool is_bump, Cursor& cursor, const Place& place) {
        const MapParser parser(cursor.name());
        std::optional<SourceTexture> texture = parser.texture();
        std::optional<SourceTexture>& slot = result_.material.texture(role);
        // A map that is sure to hold normals wins over one that may.
        if (!texture || (is_bump && slot)) {
            return;
        }
        texture->place = place;
        texture->may_be_heights = is_bump;
        slot = std::move(texture);
        if (role == TextureRole::Normal) {
            result_.material.normal_scale = static_cast<float>(parser.bump_multiplier());
        }
    }

    LibraryMaterial result_;
    std::map<std::string, glm::vec3> factors_;
};

} // namespace

std::vector<LibraryMaterial> parse_library(ByteSpan file, const std::string& path) {
    std::string storage;
    const std::string_view text = decode_text(as_text(file), storage);
    refuse_unmarked_wide_text(text, {path});
    LineCounter lines(text);
    std::vector<LibraryMaterial> materials;
    std::optional<MaterialParser> current;
    const auto finish = [&] {
        if (current) {
            materials.push_back(std::move(*current).finish());
        }
    };
    for (Cursor cursor(text); !cursor.at_end(); cursor.next_line()) {
        const std::string keyword = fold(cursor.word());
        if (keyword == "newmtl") {
            finish();
            current.emplace(cursor.name(), path);
        } else if (current) {
            current->read(keyword, cursor,
                          {path, lines.line_at(static_cast<std::size_t>(cursor.position() - text.data()))});
        }
    }
    finish();
    return materials;
}

} // namespace kiln::pipeline::obj
