// A UDIM texture is one image for each unit square of UV space. Tile (u, v) has the number 1001 + u + 10 v.

#include <algorithm>
#include <map>
#include <set>

#include "base/paths.hpp"
#include "import/uv_sets.hpp"

namespace kiln::pipeline {
namespace {

constexpr int first_tile = 1001;
constexpr std::string_view tile_token = "<UDIM>";

/// Returns the reference with another tile's number, or nothing if it does not look like that of a UDIM texture.
std::optional<std::string> for_tile(std::string reference, int tile) {
    const std::string_view name = file_name_of(reference);
    for (const std::string_view mark : {tile_token, std::string_view("<udim>"), std::string_view("1001")}) {
        const std::size_t at = name.rfind(mark);
        if (at != std::string_view::npos &&
            (mark.starts_with('<') || (at > 0 && (name[at - 1] == '.' || name[at - 1] == '_') &&
                                       name.substr(at + mark.size()).starts_with('.')))) {
            return reference.replace(reference.size() - name.size() + at, mark.size(), std::to_string(tile));
        }
    }
    return std::nullopt;
}

bool may_be_tiled(const SourceTexture& texture) {
    return !texture.embedded && !texture.references.empty() && for_tile(texture.references.front(), first_tile);
}

/// Returns 0 for a face that lies on no single tile.
int tile_of(const SourceMesh& mesh, std::size_t face, const TextureSampling& sampling) {
    constexpr float slack = 1e-4F;
    Box box;
    for (std::size_t corner = mesh.face_starts[face]; corner < mesh.face_starts[face + 1]; ++corner) {
        box.add({sampling.transform(mesh.uvs[sampling.uv_set].at(corner, {})), 0.0F});
    }
    const glm::vec2 tile = glm::floor(glm::vec2(box.min) + slack);
    const bool fits = tile.x >= 0 && tile.x < 10 && tile.y >= 0 && tile.y < 100 && box.max.x <= tile.x + 1 + slack &&
                      box.max.y <= tile.y + 1 + slack;
    return fits ? first_tile + static_cast<int>(tile.x + 10 * tile.y) : 0;
}

class TileSplitter {
public:
    TileSplitter(SourceScene& scene, const ImportContext& context) : scene_(scene), context_(context) {
        for (SourceMaterial& material : scene.materials) {
            std::optional<SourceTexture>& first = tiled_.emplace_back();
            material.each_texture([&first](const SourceTexture& texture) {
                if (!first && may_be_tiled(texture)) {
                    first = texture;
                }
            });
        }
    }

    void split() {
        std::map<std::uint32_t, std::vector<SourceNode*>> users;
        for (SourceNode& node : scene_.nodes) {
            users[node.mesh].push_back(&node);
        }
        users.erase(no_index);
        for (const auto& [mesh, nodes] : users) {
            split_mesh(scene_.meshes[mesh], nodes);
        }
    }

    [[nodiscard]] bool has_work() const {
        return std::ranges::any_of(tiled_, [](const auto& texture) { return texture.has_value(); });
    }

private:
    [[nodiscard]] bool has_image(const SourceTexture& texture, int tile) const {
        const std::array references = {for_tile(texture.references.front(), tile).value()};
        return tile != 0 &&
               !context_.sources.find_image(references, texture.place.file.empty() ? context_.name : texture.place.file)
                    .name.empty();
    }

    void split_mesh(SourceMesh& mesh, std::span<SourceNode* const> nodes) {
        std::map<std::uint32_t, const SourceTexture*> textures;
        std::uint32_t slot_count = mesh.face_slots.empty() ? 0 : std::ranges::max(mesh.face_slots) + 1;
        for (const SourceNode* node : nodes) {
            slot_count = std::max(slot_count, static_cast<std::uint32_t>(node->materials.size()));
            for (std::uint32_t slot = 0; slot < node->materials.size(); ++slot) {
                if (node->materials[slot] != no_index && tiled_[node->materials[slot]]) {
                    textures.emplace(slot, &*tiled_[node->materials[slot]]);
                }
            }
        }
        std::map<std::uint32_t, std::map<int, std::vector<std::size_t>>> faces;
        for (std::size_t face = 0; face < mesh.face_count() && !textures.empty(); ++face) {
            if (const auto found = textures.find(mesh.face_slots[face]); found != textures.end()) {
                faces[found->first][tile_of(mesh, face, found->second->sampling)].push_back(face);
            }
        }
        for (const auto& [slot, by_tile] : faces) {
            // A number in a name may be chance. Then the faces cross tiles, or the other tiles' images are missing.
            const SourceTexture& texture = *textures[slot];
            if (texture.references.front().find('<') == std::string::npos &&
                !std::ranges::all_of(by_tile, [&](const auto& tile) { return has_image(texture, tile.first); })) {
                continue;
            }
            for (const auto& [tile, own] : by_tile) {
                std::ranges::for_each(own, [&](std::size_t face) { mesh.face_slots[face] = slot_count; });
                for (SourceNode* node : nodes) {
                    node->materials.resize(slot_count, no_index);
                    node->materials.push_back(material_for(node->material_of(slot), std::max(tile, first_tile)));
                }
                ++slot_count;
            }
        }
    }

    std::uint32_t material_for(std::uint32_t original, int tile) {
        if (original == no_index || !tiled_[original]) {
            return original;
        }
        const auto [entry, is_new] = copies_.try_emplace({original, tile}, scene_.materials.size());
        if (is_new) {
            SourceMaterial material = scene_.materials[original];
            material.each_texture([tile](SourceTexture& texture) {
                for (std::string& reference : texture.references) {
                    reference = for_tile(reference, tile).value_or(reference);
                }
            });
            scene_.materials.push_back(std::move(material));
        }
        return entry->second;
    }

    SourceScene& scene_;
    const ImportContext& context_;
    /// For each original material, its first texture that may be tiled.
    std::vector<std::optional<SourceTexture>> tiled_;
    std::map<std::pair<std::uint32_t, int>, std::uint32_t> copies_;
};

} // namespace

void split_udim_tiles(SourceScene& scene, const ImportContext& context) {
    if (TileSplitter splitter(scene, context); splitter.has_work()) {
        splitter.split();
    }
}

} // namespace kiln::pipeline
