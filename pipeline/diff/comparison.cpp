#include "diff/comparison.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/cooked_names.hpp"
#include "base/diagnostics.hpp"
#include "base/quantities.hpp"
#include "diff/changes.hpp"

namespace kiln::pipeline {
namespace {

/// What tells whether an asset differs, found without keeping its files open.
struct Listed {
    std::string name;
    std::vector<Hash> hashes;
    std::uint64_t bytes = 0;
};

using Listing = std::map<std::string, Listed>;

Listing list_assets(const CookedTree& tree) {
    Listing assets;
    std::set<std::string> parts;
    for (const bool meshes : {false, true}) {
        for (const std::string& name : tree.names()) {
            if (name.ends_with(mesh_suffix) != meshes || parts.contains(name)) {
                continue;
            }
            const CookedAsset asset = open_asset(tree, name);
            Listed& listed = assets[tree.is_single() ? "" : name];
            listed = {name, {hash_bytes(asset.file.bytes())}, asset.file.bytes().size()};
            for (const AssetMesh& mesh : asset.meshes) {
                parts.insert(mesh.name);
                listed.hashes.push_back(hash_bytes(mesh.file.bytes()));
                listed.bytes += mesh.file.bytes().size();
            }
        }
    }
    return assets;
}

} // namespace

std::size_t Comparison::count(Difference::Kind kind) const {
    return static_cast<std::size_t>(std::ranges::count(differences, kind, &Difference::kind));
}

std::string summary_of(const Comparison& comparison) {
    using Kind = Difference::Kind;
    if (comparison.differences.empty()) {
        return fmt::format("No differences in {}.", counted(comparison.unchanged, "asset"));
    }
    return fmt::format("{} changed, {} added, {} removed, {} unchanged; in all {} → {}.",
                       comparison.count(Kind::Changed), comparison.count(Kind::Added), comparison.count(Kind::Removed),
                       comparison.unchanged, readable_size(comparison.bytes_before),
                       readable_size(comparison.bytes_after));
}

Comparison compare(const CookedTree& before, const CookedTree& after) {
    using Kind = Difference::Kind;
    const Listing old_assets = list_assets(before);
    const Listing new_assets = list_assets(after);
    Comparison comparison;
    for (const auto& [key, old] : old_assets) {
        comparison.bytes_before += old.bytes;
        if (!new_assets.contains(key)) {
            comparison.differences.push_back(
                {old.name, Kind::Removed, old.bytes, 0, outline_of(open_asset(before, old.name))});
        }
    }
    for (const auto& [key, now] : new_assets) {
        comparison.bytes_after += now.bytes;
        const auto old = old_assets.find(key);
        if (old == old_assets.end()) {
            comparison.differences.push_back(
                {now.name, Kind::Added, 0, now.bytes, outline_of(open_asset(after, now.name))});
        } else if (old->second.hashes == now.hashes) {
            ++comparison.unchanged;
        } else {
            comparison.differences.push_back(
                {now.name, Kind::Changed, old->second.bytes, now.bytes, "",
                 changes_between(open_asset(before, old->second.name), open_asset(after, now.name))});
        }
    }
    std::sort(comparison.differences.begin(), comparison.differences.end(),
              [](const Difference& left, const Difference& right) { return left.name < right.name; });
    return comparison;
}

} // namespace kiln::pipeline
