#include "import/uv_sets.hpp"

#include <algorithm>
#include <map>

namespace kiln::pipeline {
namespace {

/// For each of a mesh's `uvs`, the index of a named set, or `no_index`.
using KeptSets = std::array<std::uint32_t, uv_set_count>;

/// A texture that names no set of the mesh reads its first.
std::uint32_t set_named(const SourceMesh& mesh, const std::string& name) {
    const auto found = std::ranges::find(mesh.named_uv_sets, name, &NamedUvSet::name);
    return found == mesh.named_uv_sets.end() ? 0 : static_cast<std::uint32_t>(found - mesh.named_uv_sets.begin());
}

/// The first two sets stay in their places if they are kept, since games expect a lightmap's UVs in the second.
KeptSets choose_sets(std::span<const std::uint32_t> used, std::size_t count) {
    KeptSets kept = {no_index, no_index};
    used = used.first(std::min(used.size(), uv_set_count));
    for (const std::uint32_t set : used) {
        if (set < uv_set_count) {
            kept[set] = set;
        }
    }
    for (const std::uint32_t set : used) {
        if (set >= uv_set_count) {
            *std::ranges::find(kept, no_index) = set;
        }
    }
    for (std::uint32_t set = 0; set < std::min(count, uv_set_count); ++set) {
        kept[set] = kept[set] == no_index ? set : kept[set];
    }
    return kept;
}

class UvSetSelector {
public:
    UvSetSelector(SourceScene& scene, Diagnostics& diagnostics)
        : scene_(scene), diagnostics_(diagnostics), used_(scene.meshes.size()) {}

    void select() {
        originals_ = std::exchange(scene_.materials, {});
        each_material([this](std::uint32_t mesh, const std::uint32_t& material) { note_uses(mesh, material, true); });
        for (std::size_t mesh = 0; mesh < scene_.meshes.size(); ++mesh) {
            kept_.push_back(choose_sets(used_[mesh], scene_.meshes[mesh].named_uv_sets.size()));
        }
        each_material([this](std::uint32_t mesh, std::uint32_t& material) { material = fitted(mesh, material, true); });
        for (std::size_t mesh = 0; mesh < scene_.meshes.size(); ++mesh) {
            move_sets(scene_.meshes[mesh], kept_[mesh], used_[mesh]);
        }
    }

private:
    template <class Visit>
    void each_material(Visit visit) {
        for (SourceNode& node : scene_.nodes) {
            for (std::uint32_t& material : node.materials) {
                if (node.mesh == no_index) {
                    material = no_index;
                } else if (material != no_index) {
                    visit(node.mesh, material);
                }
            }
        }
    }

    void note_uses(std::uint32_t mesh, std::uint32_t material, bool with_variants) {
        originals_[material].each_texture([&](const SourceTexture& texture) {
            const std::uint32_t set = set_named(scene_.meshes[mesh], texture.uv_set);
            if (std::ranges::count(used_[mesh], set) == 0) {
                used_[mesh].push_back(set);
            }
        });
        for (const std::uint32_t variant : originals_[material].variants) {
            if (with_variants && variant != no_index) {
                note_uses(mesh, variant, false);
            }
        }
    }

    /// Returns the material as this mesh needs it.
    std::uint32_t fitted(std::uint32_t mesh, std::uint32_t original, bool with_variants) {
        std::vector<std::uint32_t> places;
        originals_[original].each_texture([&](const SourceTexture& texture) {
            places.push_back(kept_[mesh][1] == set_named(scene_.meshes[mesh], texture.uv_set) ? 1 : 0);
        });
        std::vector<std::uint32_t> variants =
            with_variants ? originals_[original].variants : std::vector<std::uint32_t>();
        for (std::uint32_t& variant : variants) {
            variant = variant == no_index ? no_index : fitted(mesh, variant, false);
        }
        const auto [entry, is_new] = numbers_.try_emplace({original, places, variants}, scene_.materials.size());
        if (is_new) {
            SourceMaterial& material = scene_.materials.emplace_back(originals_[original]);
            material.variants = std::move(variants);
            material.each_texture([place = places.begin()](SourceTexture& texture) mutable {
                texture.sampling.uv_set = static_cast<std::uint8_t>(*place++);
            });
        }
        return entry->second;
    }

    void move_sets(SourceMesh& mesh, const KeptSets& kept, std::span<const std::uint32_t> used) const {
        for (std::uint32_t set = 0; set < mesh.named_uv_sets.size(); ++set) {
            if (const auto* place = std::ranges::find(kept, set); place != kept.end()) {
                mesh.uvs[static_cast<std::size_t>(place - kept.begin())] = std::move(mesh.named_uv_sets[set].uvs);
                continue;
            }
            diagnostics_.warn(Code::AttributeDropped,
                              fmt::format("mesh '{}' has more than two UV sets, and '{}' is dropped; {}", mesh.name,
                                          mesh.named_uv_sets[set].name,
                                          std::ranges::count(used, set) > 0
                                              ? "a texture that reads it will look wrong, so bake it to another set"
                                              : "no texture reads it, so remove it if the game does not need it"));
        }
        mesh.named_uv_sets.clear();
    }

    SourceScene& scene_;
    Diagnostics& diagnostics_;
    std::vector<SourceMaterial> originals_;
    /// For each mesh, the sets that textures read, in the order of the textures' roles.
    std::vector<std::vector<std::uint32_t>> used_;
    std::vector<KeptSets> kept_;
    /// By the original, the places of its textures' sets, and its variants.
    std::map<std::tuple<std::uint32_t, std::vector<std::uint32_t>, std::vector<std::uint32_t>>, std::uint32_t> numbers_;
};

} // namespace

void select_uv_sets(SourceScene& scene, Diagnostics& diagnostics) {
    if (std::ranges::any_of(scene.meshes, [](const SourceMesh& mesh) { return !mesh.named_uv_sets.empty(); })) {
        UvSetSelector(scene, diagnostics).select();
    }
}

} // namespace kiln::pipeline
