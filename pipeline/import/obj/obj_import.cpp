#include "import/obj/obj_import.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "files/file_sniffing.hpp"
#include "import/obj/geometry.hpp"
#include "import/obj/libraries.hpp"

namespace kiln::pipeline {
namespace {

using namespace obj;
using Kind = Statement::Kind;

/// Faces that follow one another with no statement between them.
struct Run {
    std::size_t first = 0;
    std::size_t end = 0;
    std::uint32_t slot = 0;
    std::uint32_t smoothing = 0;
};

/// Copies the entries of a list that a mesh's faces use, each once.
class ListCopier {
public:
    template <class Value>
    std::uint32_t copy(std::uint32_t index, const std::vector<Value>& all, std::vector<Value>& own,
                       std::uint32_t mesh) {
        if (index == no_index) {
            return no_index;
        }
        copies_.resize(all.size(), {no_index, 0});
        if (copies_[index].first != mesh) {
            copies_[index] = {mesh, own.size()};
            own.push_back(all[index]);
        }
        return copies_[index].second;
    }

    template <class Value>
    void copy_corner(std::size_t corner, const CornerValues<Value>& all, CornerValues<Value>& own, std::uint32_t mesh) {
        if (!all.empty()) {
            own.indices.push_back(copy(all.indices[corner], all.values, own.values, mesh));
        }
    }

private:
    /// For each entry the last mesh that took it, and its index there.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> copies_;
};

class SceneAssembler {
public:
    SceneAssembler(std::string_view text, const ImportContext& context)
        : text_(text), context_(context), geometry_(parse_geometry(text, context)), libraries_(context), lines_(text) {}

    SourceScene assemble() && {
        for (const Statement& statement : geometry_.statements) {
            if (statement.kind == Kind::Library) {
                libraries_.load(statement.text, place_of(statement));
            }
        }
        divide_faces();
        for (std::uint32_t node = 0; node < scene_.nodes.size(); ++node) {
            scene_.meshes.push_back(scene_.nodes.size() == 1 ? std::move(geometry_.mesh) : copy_faces(node));
            finish_mesh(scene_.meshes.back(), node);
        }
        return std::move(scene_);
    }

private:
    [[nodiscard]] Place place_of(const Statement& statement) {
        return {.line = lines_.line_at(static_cast<std::size_t>(statement.where - text_.data()))};
    }

    [[nodiscard]] bool has(Kind kind) const {
        return std::any_of(geometry_.statements.begin(), geometry_.statements.end(),
                           [kind](const Statement& one) { return one.kind == kind; });
    }

    void divide_faces() {
        const Kind naming = has(Kind::Object) ? Kind::Object : Kind::Group;
        has_smoothing_ = has(Kind::Smoothing);
        std::unordered_map<std::string, std::uint32_t> smoothing_numbers = {{"off", 0}, {"0", 0}, {"", 0}, {"null", 0}};
        std::string name;
        const Statement* material = nullptr;
        Run run;
        const auto end_run = [&](std::size_t face) {
            run.first = std::exchange(run.end, face);
            if (run.end > run.first) {
                add_run(name.empty() ? std::string(stem_of(context_.name)) : name, material, run);
            }
        };
        for (const Statement& statement : geometry_.statements) {
            end_run(statement.face);
            if (statement.kind == naming ||
                (statement.kind == Kind::Group && fold(statement.text).find("_lod") != std::string::npos)) {
                name = statement.text;
            } else if (statement.kind == Kind::Material) {
                material = statement.text.empty() ? nullptr : &statement;
            } else if (statement.kind == Kind::Smoothing) {
                run.smoothing = smoothing_numbers.emplace(fold(statement.text), smoothing_numbers.size()).first->second;
            }
        }
        end_run(geometry_.mesh.face_count());
    }

    std::uint32_t material_number(const Statement& statement) {
        const Place place = place_of(statement);
        const std::optional<std::size_t> found = libraries_.find(statement.text, place.line);
        const auto [entry, is_new] =
            materials_.emplace(std::pair(found, found ? "" : statement.text), scene_.materials.size());
        if (is_new) {
            scene_.materials.push_back(libraries_.material(found, statement.text, place));
        }
        return entry->second;
    }

    void add_run(const std::string& name, const Statement* material, Run run) {
        const auto [node, is_new_node] = nodes_by_name_.emplace(name, scene_.nodes.size());
        if (is_new_node) {
            scene_.nodes.push_back({.name = name, .mesh = node->second});
            runs_.emplace_back();
        }
        std::vector<std::uint32_t>& materials = scene_.nodes[node->second].materials;
        const std::uint32_t number = material == nullptr ? no_index : material_number(*material);
        const auto [slot, is_new_slot] = slots_.emplace(std::pair(node->second, number), materials.size());
        if (is_new_slot) {
            materials.push_back(number);
        }
        run.slot = slot->second;
        runs_[node->second].push_back(run);
    }

    SourceMesh copy_faces(std::uint32_t node) {
        const SourceMesh& all = geometry_.mesh;
        SourceMesh mesh;
        for (const Run& run : runs_[node]) {
            for (std::size_t face = run.first; face < run.end; ++face) {
                for (std::size_t corner = all.face_starts[face]; corner < all.face_starts[face + 1]; ++corner) {
                    mesh.corners.push_back(copiers_[0].copy(all.corners[corner], all.positions, mesh.positions, node));
                    copiers_[1].copy_corner(corner, all.uvs[0], mesh.uvs[0], node);
                    copiers_[2].copy_corner(corner, all.normals, mesh.normals, node);
                    copiers_[3].copy_corner(corner, all.colors, mesh.colors, node);
                }
                mesh.end_face(0);
            }
        }
        // Other objects in the file may have UVs where this one has none.
        if (mesh.uvs[0].values.empty()) {
            mesh.uvs[0] = {};
        }
        return mesh;
    }

    void finish_mesh(SourceMesh& mesh, std::uint32_t node) const {
        mesh.name = scene_.nodes[node].name;
        mesh.smoothing = has_smoothing_ ? Smoothing::Groups : Smoothing::Unknown;
        mesh.smoothing_numbers.reserve(has_smoothing_ ? mesh.corners.size() : 0);
        auto slot = mesh.face_slots.begin();
        for (const Run& run : runs_[node]) {
            slot = std::fill_n(slot, run.end - run.first, run.slot);
            if (has_smoothing_) {
                mesh.smoothing_numbers.resize(
                    mesh.face_starts[static_cast<std::size_t>(slot - mesh.face_slots.begin())], run.smoothing);
            }
        }
    }

    std::string_view text_;
    const ImportContext& context_;
    Geometry geometry_;
    Libraries libraries_;
    LineCounter lines_;
    bool has_smoothing_ = false;
    SourceScene scene_{.has_srgb_colors = true};
    /// For each node.
    std::vector<std::vector<Run>> runs_;
    std::unordered_map<std::string, std::uint32_t> nodes_by_name_;
    /// By their place in the libraries, or else by name.
    std::map<std::pair<std::optional<std::size_t>, std::string>, std::uint32_t> materials_;
    /// By node and material.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> slots_;
    std::array<ListCopier, 4> copiers_;
};

bool is_binary(std::string_view text) {
    constexpr std::size_t sampled_bytes = 256;
    const std::string_view start = text.substr(0, sampled_bytes);
    const auto controls = std::count_if(start.begin(), start.end(), [](char byte) {
        return (byte >= 0 && byte < '\t') || (byte > '\r' && byte < 0x1A);
    });
    return controls > std::ssize(start) / 32;
}

} // namespace

SourceScene import_obj(ByteSpan file, const ImportContext& context) {
    std::string storage;
    const std::string_view text = decode_text(as_text(file), storage);
    refuse_unmarked_wide_text(text);
    if ((storage.empty() && !describe_content(file).empty()) || is_binary(text)) {
        fail_wrong_kind(file, "a Wavefront OBJ file");
    }
    return SceneAssembler(text, context).assemble();
}

} // namespace kiln::pipeline
