#include "diff/changes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/cooked_names.hpp"
#include "base/diagnostics.hpp"
#include "base/hashing.hpp"
#include "base/paths.hpp"
#include "base/quantities.hpp"
#include "base/results.hpp"
#include "diff/describe.hpp"
#include "kiln/animation_set.hpp"
#include "kiln/model.hpp"

namespace kiln::pipeline {
namespace {

std::string shown(const Json& value) {
    if (value.is_number_float()) {
        return fmt::format("{:.6g}", value.get<double>());
    }
    if (value.is_array()) {
        std::string text;
        for (const Json& element : value) {
            text += (text.empty() ? "(" : ", ") + shown(element);
        }
        return text.empty() ? "none" : text + ")";
    }
    return value.is_null() ? "none" : value.is_string() ? value.get<std::string>() : json_text(value, -1);
}

Json column(const Json& list, const char* key) {
    Json values = Json::array();
    for (const Json& entry : list) {
        values.push_back(entry[key]);
    }
    return values;
}

std::string hash_of(const Blob& file) {
    return to_hex(hash_bytes(file.bytes()));
}

/// A parent by its name, so that a new node does not make all later ones look changed.
Json with_parent_names(const Json& nodes) {
    Json named = nodes;
    for (Json& node : named) {
        const auto parent = node["parent"].get<std::int64_t>();
        node["parent"] = parent < 0 ? Json() : nodes[static_cast<std::size_t>(parent)]["name"];
    }
    return named;
}

/// Shapes and curves of different nodes may have the same name.
void name_by_node(Json& entries) {
    for (Json& entry : entries) {
        const std::string name = entry["name"];
        entry["name"] = fmt::format("{}/{}", entry["node"].get<std::string>(), name.empty() ? "visibility" : name);
        entry.erase("node");
    }
}

/// Adds what a mesh has to the totals of its model, or of itself.
void add_storage(const Mesh& mesh, Json& facts) {
    Json& storage = facts["storage"];
    const auto count = [&storage](const char* key, std::size_t more) {
        storage[key] = (storage.contains(key) ? storage[key].get<std::size_t>() : 0) + more;
    };
    count("slots", mesh.slot_count());
    count("joints", mesh.joint_count());
    count("morph_targets", mesh.morph_targets().count);
    count("morph_deltas", mesh.morph_targets().deltas.size());
    count("tree_nodes", mesh.tree().size());
    count("meshlets", mesh.meshlets(0).meshlets.size());
    const auto note = [&storage](std::string_view key, const Json& value) {
        if (Json& list = storage[std::string(key)]; std::find(list.begin(), list.end(), value) == list.end()) {
            list.push_back(value);
            std::sort(list.begin(), list.end());
        }
    };
    note("index_size", mesh.index_size());
    for (std::size_t index = 0; index < mesh.stream_count(); ++index) {
        note(to_string(mesh.stream(index).attribute), to_string(mesh.stream(index).format));
        note("stride", mesh.stream(index).stride);
    }
}

void add_model_facts(const CookedAsset& asset, Json& facts) {
    const Model model = require(Model::open(asset.file));
    std::set<std::size_t> joints;
    for (std::size_t skin = 0; skin < model.skin_count(); ++skin) {
        joints.insert(model.skin(skin).joints.begin(), model.skin(skin).joints.end());
    }
    name_by_node(facts["blend_shapes"]);
    Json nodes = with_parent_names(facts["nodes"]);
    facts["nodes"] = Json::array();
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        Json& node = nodes[index];
        node["geometry"] =
            node["mesh"].is_null() ? Json() : Json(hash_of(asset.meshes[node["mesh"].get<std::size_t>()].file));
        node["skin"] = node["skin"].is_null()
                           ? Json()
                           : Json(to_hex(hash_text(json_text(facts["skins"][node["skin"].get<std::size_t>()]))));
        node.erase("mesh");
        node["is_joint"] = joints.contains(index);
        facts["nodes"].push_back(std::move(node));
    }
    for (const AssetMesh& mesh : asset.meshes) {
        if (const Result<Mesh> opened = Mesh::open(mesh.file)) {
            facts["vertices"] = facts.value("vertices", std::uint64_t{0}) + opened->vertex_count();
            add_storage(*opened, facts);
        } else {
            facts["faults"].push_back(fmt::format("its mesh {} is missing or damaged", file_name_of(mesh.name)));
        }
    }
}

void add_set_facts(const CookedAsset& asset, Json& facts) {
    const AnimationSet set = require(AnimationSet::open(asset.file));
    facts["joints"] = with_parent_names(facts["joints"]);
    name_by_node(facts["curves"]);
    for (std::size_t index = 0; index < set.clip_count(); ++index) {
        const ClipData data = set.clip(index).data;
        const FloatCurves curves = set.clip(index).curves;
        std::string digest;
        for (const auto values :
             {std::as_bytes(set.clip(index).travel), std::as_bytes(data.constant_targets),
              std::as_bytes(data.packed_targets), std::as_bytes(data.float_targets),
              std::as_bytes(data.constant_values), std::as_bytes(data.packed_minimums),
              std::as_bytes(data.packed_steps), std::as_bytes(data.packed_frames), std::as_bytes(data.float_frames),
              std::as_bytes(set.clip(index).key_times), std::as_bytes(curves.tracks), std::as_bytes(curves.values),
              std::as_bytes(curves.times)}) {
            digest += to_hex(hash_bytes(values));
        }
        facts["clips"][index]["motion"] = to_hex(hash_text(digest));
    }
}

/// As `inspect` has them, with more.
Json facts_of(const CookedAsset& asset) {
    const Result<FileInfo> info = identify(asset.file);
    if (!info && !kind_by_name(asset.file.name())) {
        return {{"kind", "file"}};
    }
    try {
        Json facts = describe(asset.file);
        if (info->kind == FileKind::Model) {
            add_model_facts(asset, facts);
        } else if (info->kind == FileKind::Mesh) {
            add_storage(require(Mesh::open(asset.file)), facts);
        } else if (info->kind == FileKind::AnimationSet) {
            add_set_facts(asset, facts);
        }
        return facts;
    } catch (const Failure&) {
        return {{"kind", "damaged file"}};
    }
}

class Changes {
public:
    Changes(Json before, Json after) : before_(std::move(before)), after_(std::move(after)) {}

    std::vector<AssetChange> find() && {
        const std::string kind = after_["kind"];
        if (before_["kind"] != kind) {
            value("kind", "kind");
        } else if (kind == "model" || kind == "mesh") {
            geometry();
            named("nodes", "node");
            named("blend_shapes", "blend shape");
            named("materials", "material");
            named("tags", "tag");
            named("lights", "light");
            named("cameras", "camera");
            value("collides_as_drawn", "collides as drawn");
            named("collision_shapes", "collision shape");
            value("variants", "variants");
        } else if (kind == "set") {
            named("clips", "clip");
            named("joints", "joint");
            named("curves", "curve");
        } else if (kind == "texture") {
            texture();
        } else if (kind == "level") {
            level();
        }
        if (changes_.empty()) {
            changes_.push_back({"content", "the content changed"});
        }
        return std::move(changes_);
    }

private:
    void add(const std::string& what, std::string_view label, const Json& before, const Json& after) {
        if (before != after) {
            changes_.push_back({what, fmt::format("{}: {} → {}", label, shown(before), shown(after)), before, after});
        }
    }

    /// Of an object, it tells only the members that differ.
    void value(const std::string& key, std::string_view label) {
        // Asking for a missing key adds it, which may move the others.
        const Json old = before_[key];
        const Json now = after_[key];
        add(key, label, old, now);
        if (old != now && old.is_object() && now.is_object()) {
            changes_.back().text = fmt::format("{}: {}", label, differences(old, now));
        }
    }

    void geometry() {
        const Json old_lods = column(before_["lods"], "triangles");
        const Json new_lods = column(after_["lods"], "triangles");
        add("triangles", "triangles", old_lods[0], new_lods[0]);
        if (old_lods[0] != new_lods[0] && old_lods[0] != 0) {
            changes_.back().text +=
                fmt::format(" ({:+.0f}%)", 100 * (new_lods[0].get<double>() / old_lods[0].get<double>() - 1));
        }
        value("vertices", "vertices");
        if (old_lods.size() > 1 || new_lods.size() > 1) {
            add("lods", "triangles of the LODs", old_lods, new_lods);
        }
        if (old_lods == new_lods) {
            add("lod_errors", "errors of the LODs", column(before_["lods"], "error"), column(after_["lods"], "error"));
        }
        if (before_["bounds"] != after_["bounds"]) {
            const auto box = [](const Json& facts) {
                return shown(facts["bounds"][0]) + " to " + shown(facts["bounds"][1]);
            };
            changes_.push_back({"bounds", fmt::format("bounds in metres: {} → {}", box(before_), box(after_)),
                                before_["bounds"], after_["bounds"]});
        }
        value("origin", "origin");
        value("storage", "meshes");
        value("faults", "faults");
    }

    void texture() {
        const auto size = [](const Json& facts) {
            return fmt::format("{}×{}", shown(facts["width"]), shown(facts["height"]));
        };
        add("size", "size", size(before_), size(after_));
        value("format", "format");
        value("srgb", "sRGB");
        value("faces", "faces");
        value("prefiltered", "prefiltered");
        value("y_in_alpha", "y in alpha");
        add("mips", "mips", before_["mips"].size(), after_["mips"].size());
        if (changes_.empty()) {
            changes_.push_back({"content", "the pixels changed"});
        }
        value("psnr", "PSNR");
    }

    /// Drops the entries that both sides have, and names the others that have no name by what and where they are.
    void prepare_list(const std::string& key) {
        std::array<std::multiset<Json>, 2> left = {std::multiset<Json>(before_[key].begin(), before_[key].end())};
        for (const Json& entry : after_[key]) {
            const auto same = left[0].find(entry);
            same != left[0].end() ? left[0].erase(same) : left[1].insert(entry);
        }
        before_[key] = left[0];
        after_[key] = left[1];
        for (Json* side : {&before_, &after_}) {
            for (Json& entry : (*side)[key]) {
                if (entry["name"].get<std::string>().empty()) {
                    const Json object = entry.value("object", Json());
                    entry["name"] = (object.is_null() ? "" : shown(object) + " ") + "at " +
                                    shown(entry.value("translation", entry.value("position", Json())));
                }
            }
        }
    }

    void level() {
        for (const char* key : {"terrain", "layers", "sun", "sky", "fog", "exposure", "camera", "properties"}) {
            value(key, key);
        }
        for (const std::string noun : {"object", "placement", "light", "room", "portal", "emitter"}) {
            prepare_list(noun + "s");
            named(noun + "s", noun);
        }
    }

    /// Entries of one name are paired in order.
    void named(const std::string& key, const std::string& usual_noun) {
        const auto noun_of = [&usual_noun](const Json& entry) {
            return entry.value("is_joint", false) ? "joint" : usual_noun;
        };
        std::multimap<std::string, const Json*> old_entries;
        for (const Json& entry : before_[key]) {
            old_entries.emplace(entry["name"], &entry);
        }
        std::vector<AssetChange> others;
        for (const Json& entry : after_[key]) {
            const std::string name = entry["name"];
            const std::string noun = noun_of(entry);
            const auto old = old_entries.lower_bound(name);
            if (old == old_entries.end() || old->first != name) {
                others.push_back({noun, fmt::format("new {} '{}'", noun, name), nullptr, name});
                continue;
            }
            if (const std::string how = differences(*old->second, entry); !how.empty()) {
                others.push_back({noun, fmt::format("{} '{}': {}", noun, name, how), *old->second, entry});
            }
            old_entries.erase(old);
        }
        for (const auto& [name, entry] : old_entries) {
            changes_.push_back({noun_of(*entry), fmt::format("lost {} '{}'", noun_of(*entry), name), name, nullptr});
        }
        std::move(others.begin(), others.end(), std::back_inserter(changes_));
    }

    static std::string differences(const Json& before, const Json& after) {
        const std::set<std::string_view> hashes = {"geometry", "motion", "points", "skin"};
        const std::set<std::string_view> by_products = {"bytes", "error"};
        std::string text;
        const auto say = [&text](const std::string& part) { text += (text.empty() ? "" : "; ") + part; };
        std::set<std::string> keys;
        for (const Json* side : {&before, &after}) {
            for (const auto& item : side->items()) {
                keys.insert(item.key());
            }
        }
        for (const std::string& key : keys) {
            const Json old = before.value(key, Json());
            const Json now = after.value(key, Json());
            if (old == now || by_products.contains(key)) {
                continue;
            }
            if (hashes.contains(key)) {
                say(key + (old.is_null() ? " added" : now.is_null() ? " lost" : " changed"));
            } else if (old.is_object() && now.is_object()) {
                const std::string inner = differences(old, now);
                say(key + " " + (inner.empty() ? "reordered" : inner));
            } else if (shown(old) == shown(now)) {
                say(key + " changed in its last digits");
            } else {
                say(fmt::format("{} {} → {}", key, shown(old), shown(now)));
            }
        }
        return text;
    }

    Json before_;
    Json after_;
    std::vector<AssetChange> changes_;
};

} // namespace

CookedAsset open_asset(const CookedTree& tree, const std::string& name) {
    CookedAsset asset{require(tree.open(name))};
    if (const Result<Model> model = Model::open(asset.file)) {
        for (std::size_t mesh = 0; mesh < model->mesh_count(); ++mesh) {
            const std::string path = resolve_reference(name, model->mesh(mesh).path);
            asset.meshes.push_back({path, tree.open(path).value_or(Blob())});
        }
    }
    return asset;
}

std::string outline_of(const CookedAsset& asset) {
    const Json facts = facts_of(asset);
    const std::string kind = facts["kind"];
    if (kind == "model" || kind == "mesh") {
        return fmt::format("{}, {}", kind, counted(facts["lods"][0]["triangles"], "triangle"));
    }
    if (kind == "texture") {
        return fmt::format("texture, {}×{} {}", shown(facts["width"]), shown(facts["height"]), shown(facts["format"]));
    }
    if (kind == "level") {
        return "level, " + counted(facts["placements"].size(), "placement");
    }
    return kind == "set" ? "animation set, clips " + shown(column(facts["clips"], "name")) : kind;
}

std::vector<AssetChange> changes_between(const CookedAsset& before, const CookedAsset& after) {
    return Changes(facts_of(before), facts_of(after)).find();
}

} // namespace kiln::pipeline
