#include "import/obj/mtl.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <glm/gtc/constants.hpp>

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

    /// Whether it has a base or a gain.
    [[nodiscard]] bool changes_values() const { return changes_values_; }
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
        } else if (option == "-mm") {
            changes_values_ = read_numbers(2, {0.0, 1.0, 0.0}) != glm::dvec3(0.0, 1.0, 0.0);
        } else if (option == "-t" || option == "-boost" || option == "-texres") {
            read_numbers(option == "-t" ? 3 : 1, {});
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
    bool changes_values_ = false;
};

/// Reads the statements of one material.
class MaterialParser {
public:
    MaterialParser(std::string name, const std::string& path, bool from_blender)
        : result_{{}, Diagnostics(path)}, from_blender_(from_blender) {
        result_.material.name = std::move(name);
        result_.material.textures_replace_factors = from_blender;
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
        static const std::map<std::string_view, ExtensionRole> extension_roles = {
            {"map_ps", ExtensionRole::SheenColor},
            {"map_pc", ExtensionRole::Clearcoat},
            {"map_pcr", ExtensionRole::ClearcoatRoughness}};
        constexpr auto factor_names =
            std::to_array<std::string_view>({"kd", "ks", "ke", "ka", "tf", "d", "tr", "ns", "ni", "illum", "pr", "pm",
                                             "ps", "pc", "pcr", "aniso", "anisor"});
        if (const auto role = roles.find(keyword); role != roles.end()) {
            read_map(role->second, keyword.ends_with("bump"), cursor, place);
        } else if (from_blender_ && (keyword == "map_ns" || keyword == "map_refl" || keyword == "refl")) {
            read_map(keyword == "map_ns" ? TextureRole::Roughness : TextureRole::Metallic, false, cursor, place);
        } else if (keyword.starts_with("map_") || keyword == "disp" || keyword == "decal" || keyword == "refl") {
            std::optional<SourceTexture> texture = MapParser(cursor.name()).texture();
            const auto extension = extension_roles.find(keyword);
            if (texture && extension != extension_roles.end()) {
                texture->place = place;
                result_.material.extension_textures[extension->second] = *std::move(texture);
            } else if (texture) {
                unused_maps_.push_back({keyword, texture->references.front(), place});
            }
        } else if (std::ranges::count(factor_names, keyword) > 0) {
            read_factor(keyword, cursor, place);
        }
    }

    LibraryMaterial finish(const Place& place) && {
        SourceMaterial& material = result_.material;
        // Some exporters write Tr for opacity, so a Tr of 1 means solid far more often than unseen.
        const float transparency = stated("tr", 0.0F).x;
        float opacity = factor("d", TextureRole::Opacity, transparency < 1.0F ? 1.0F - transparency : 1.0F).x;
        if (opacity <= 0.0F && !from_blender_) {
            warn_zero_opacity(result_.warnings, material.name, place);
            opacity = 1.0F;
        }
        material.base_color = {factor("kd", TextureRole::BaseColor, 1.0F), opacity};
        material.specular = factor("ks", TextureRole::Specular, 0.0F);
        material.emissive = factor("ke", TextureRole::Emissive, 0.0F);
        material.metallic = factor("pm", TextureRole::Metallic, 0.0F).x;
        material.roughness = factor("pr", TextureRole::Roughness, roughness_of_exponent(stated("ns", 0.0F).x)).x;
        read_extensions();
        if (from_blender_) {
            read_principled();
        }
        warn_of_unused_maps();
        return std::move(result_);
    }

private:
    struct UnusedMap {
        std::string keyword;
        std::string file;
        Place place;
    };

    [[nodiscard]] glm::vec3 stated(const std::string& keyword, float fallback) const {
        const auto found = factors_.find(keyword);
        return found == factors_.end() ? glm::vec3(fallback) : found->second;
    }

    /// Reads the keywords of the format's physically based extension.
    void read_extensions() {
        SourceMaterial& material = result_.material;
        const auto scaling = [&](const std::string& keyword, ExtensionRole role) {
            return stated(keyword, material.extension_textures.contains(role) ? 1.0F : 0.0F);
        };
        material.extensions.sheen_color = scaling("ps", ExtensionRole::SheenColor);
        material.extensions.sheen_roughness = material.extensions.sheen_color == glm::vec3(0.0F) ? 0.0F : 0.5F;
        material.extensions.clearcoat = scaling("pc", ExtensionRole::Clearcoat).x;
        material.extensions.clearcoat_roughness =
            material.extensions.clearcoat > 0.0F ? scaling("pcr", ExtensionRole::ClearcoatRoughness).x : 0.0F;
        // The illumination models 6 and 7 refract what the filter lets through.
        if (const float model = stated("illum", 2.0F).x;
            !from_blender_ && (model == 6.0F || model == 7.0F) && stated("tf", 0.0F) != glm::vec3(0.0F)) {
            material.extensions.transmission = 1.0F;
            material.extensions.ior = stated("ni", material.extensions.ior).x;
            material.base_color = {stated("tf", 0.0F), 1.0F};
        }
        material.extensions.anisotropy = stated("aniso", 0.0F).x;
        material.extensions.anisotropy_rotation =
            material.extensions.anisotropy > 0.0F ? glm::two_pi<float>() * stated("anisor", 0.0F).x : 0.0F;
    }

    /// Blender writes its Principled BSDF into the classic keywords.
    void read_principled() {
        SourceMaterial& material = result_.material;
        if (!factors_.contains("pr") && factors_.contains("ns")) {
            material.roughness = 1.0F - std::sqrt(std::clamp(stated("ns", 0.0F).x / 1000.0F, 0.0F, 1.0F));
        }
        // The ambient colour holds the metalness, or 1 for none. The models that reflect, 3 and 6, tell the two apart.
        const float model = stated("illum", 2.0F).x;
        if (const float ambient = stated("ka", 1.0F).x;
            !factors_.contains("pm") && (model == 3.0F || model == 6.0F || (model == 1.0F && ambient < 1.0F))) {
            material.metallic = ambient;
        }
        if (!material.texture(TextureRole::Specular) && factors_.contains("ks") &&
            material.specular == glm::vec3(0.0F)) {
            set_blender_specular(material, 0.0);
        }
        material.extensions.transmission = stated("tf", 0.0F).x;
        if (material.extensions.transmission > 0.0F) {
            material.extensions.ior = stated("ni", material.extensions.ior).x;
        }
    }

    /// An ambient map is nearly always the base colour's image again.
    void warn_of_unused_maps() {
        std::set<std::string> used;
        result_.material.each_texture(
            [&used](const SourceTexture& texture) { used.insert(texture.references.front()); });
        for (const UnusedMap& map : unused_maps_) {
            if (map.keyword != "map_ka" || !used.contains(map.file)) {
                warn_texture_dropped(result_.warnings, result_.material.name, map.keyword + " texture", map.place);
            }
        }
    }

    /// A factor multiplies its map. One that is missing or zero, as Maya writes it, is not meant to hide the map.
    [[nodiscard]] glm::vec3 factor(const std::string& keyword, TextureRole role, float fallback) const {
        return result_.material.texture(role) && stated(keyword, 0.0F) == glm::vec3(0.0F) ? glm::vec3(1.0F)
                                                                                          : stated(keyword, fallback);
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
        } else if (keyword != "ka" && keyword != "tf" && keyword != "ni" && keyword != "illum") {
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
        if (parser.changes_values()) {
            warn_feature_dropped(result_.warnings,
                                 fmt::format("the option -mm of a map of material '{}'", result_.material.name),
                                 "bake it into the image", place);
        }
        slot = std::move(texture);
        if (role == TextureRole::Normal) {
            result_.material.normal_scale = static_cast<float>(parser.bump_multiplier());
        }
    }

    LibraryMaterial result_;
    bool from_blender_;
    std::map<std::string, glm::vec3> factors_;
    std::vector<UnusedMap> unused_maps_;
};

} // namespace

std::vector<LibraryMaterial> parse_library(ByteSpan file, const std::string& path) {
    std::string storage;
    const std::string_view text = decode_text(as_text(file), storage);
    refuse_unmarked_wide_text(text, {path});
    LineCounter lines(text);
    std::vector<LibraryMaterial> materials;
    std::optional<MaterialParser> current;
    Place start;
    const bool from_blender = text.starts_with("# Blender ");
    const auto finish = [&] {
        if (current) {
            materials.push_back(std::move(*current).finish(start));
        }
    };
    for (Cursor cursor(text); !cursor.at_end(); cursor.next_line()) {
        const std::string keyword = fold(cursor.word());
        const Place place{path, lines.line_at(static_cast<std::size_t>(cursor.position() - text.data()))};
        if (keyword == "newmtl") {
            finish();
            start = place;
            current.emplace(cursor.name(), path, from_blender);
        } else if (current) {
            current->read(keyword, cursor, place);
        }
    }
    finish();
    return materials;
}

} // namespace kiln::pipeline::obj
