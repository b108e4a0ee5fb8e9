#include "import/fbx/attaching.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "base/parallel.hpp"
#include "import/dropped_features.hpp"
#include "import/fbx/materials.hpp"
#include "import/fbx/meshes.hpp"
#include "import/fbx/shapes.hpp"
#include "import/fbx/skins.hpp"

namespace kiln::pipeline::fbx {
namespace {

class MeshAssembler {
public:
    MeshAssembler(const Document& document, Hierarchy& hierarchy, const ImportContext& context, SourceScene& scene)
        : document_(document),
          hierarchy_(hierarchy),
          context_(context),
          scene_(scene),
          textures_(document, scene, context.diagnostics) {
        for (const Object* model : hierarchy.models) {
            if (const std::string_view name = model->record["NodeAttributeName"].text();
                !name.empty() && model->record["PolygonVertexIndex"]) {
                holders_.emplace(name, model);
            }
        }
    }

    void assemble() {
        std::vector<Shared> all = gather();
        parallel_for(all.size(), [&](std::size_t index) {
            all[index].geometry = read_geometry(document_, *all[index].object, context_.limits);
        });
        const std::vector<glm::dmat4> matrices = rest_matrices(scene_);
        for (Shared& shared : all) {
            for (const auto& [driver, shape] : read_blend_shapes(document_, *shared.object, shared.geometry.mesh)) {
                for (const std::uint32_t node : shared.nodes) {
                    hierarchy_.shapes.emplace(driver, std::pair(node, shape));
                }
            }
            if (shared.geometry.has_lines_or_points) {
                warn_lines_and_points(context_.diagnostics);
            }
            const SourceSkin skin =
                read_skin(*shared.object, hierarchy_, matrices[shared.nodes[0]], context_, shared.geometry.mesh);
            for (const std::uint32_t node : shared.nodes) {
                scene_.nodes[node].skin = skin;
                assign_materials(node, shared.geometry);
            }
            place_meshes(shared);
        }
    }

private:
    /// A geometry, and the nodes that draw it.
    struct Shared {
        const Object* object = nullptr;
        std::vector<std::uint32_t> nodes;
        Geometry geometry;
    };

    [[nodiscard]] std::vector<Shared> gather() {
        std::vector<Shared> all;
        std::map<const Object*, std::size_t> places;
        for (std::size_t node = 0, count = hierarchy_.models.size(); node < count; ++node) {
            const std::vector<const Object*> objects = geometries_of(*hierarchy_.models[node]);
            for (std::size_t index = 0; index < objects.size(); ++index) {
                const auto [place, is_new] = places.emplace(objects[index], all.size());
                all.resize(all.size() + (is_new ? 1 : 0), {objects[index]});
                const auto holder = static_cast<std::uint32_t>(node);
                all[place->second].nodes.push_back(index == 0 ? holder : add_child(holder, index));
            }
        }
        return all;
    }

    std::uint32_t add_child(std::uint32_t parent, std::size_t number) {
        scene_.nodes.push_back({.name = fmt::format("{}.{}", scene_.nodes[parent].name, number),
                                .parent = parent,
                                .visibility = scene_.nodes[parent].visibility});
        hierarchy_.models.push_back(hierarchy_.models[parent]);
        hierarchy_.transforms.emplace_back();
        hierarchy_.inheritance.push_back(Inheritance::Plain);
        return static_cast<std::uint32_t>(scene_.nodes.size() - 1);
    }

    /// In FBX 6 a model holds its mesh itself; an instance has only the name that the holder gives it.
    [[nodiscard]] std::vector<const Object*> geometries_of(const Object& model) const {
        std::vector<const Object*> geometries;
        // Some exporters write a connection twice.
        std::set<const Object*> seen;
        std::ranges::copy_if(model.children_of("Geometry", "Mesh"), std::back_inserter(geometries),
                             [&seen](const Object* geometry) { return seen.insert(geometry).second; });
        if (!geometries.empty() || !document_.is_old()) {
            return geometries;
        }
        if (model.record["PolygonVertexIndex"]) {
            return {&model};
        }
        const auto holder = holders_.find(model.record["NodeAttributeName"].text());
        return holder == holders_.end() ? geometries : std::vector{holder->second};
    }

    /// Nodes share a mesh if they have the same geometric transform, which is applied to it.
    void place_meshes(Shared& shared) {
        using Key = std::array<double, 16>;
        std::map<Key, std::vector<std::uint32_t>> by_matrix;
        for (const std::uint32_t node : shared.nodes) {
            const glm::dmat4 matrix = geometric_matrix(hierarchy_.models[node]->properties);
            if (!std::isfinite(glm::determinant(matrix) + glm::length(matrix[3]))) {
                fail(Code::NotANumber,
                     "the geometric transform of node '{}' is not a number; repair it and export again",
                     scene_.nodes[node].name);
            }
            by_matrix[std::bit_cast<Key>(matrix)].push_back(node);
        }
        SourceMesh& mesh = shared.geometry.mesh;
        mesh.name = mesh.name.empty() ? scene_.nodes[shared.nodes[0]].name : mesh.name;
        constexpr std::size_t bytes_per_corner = 100;
        copied_bytes_ += (by_matrix.size() - 1) * (mesh.corners.size() + mesh.positions.size()) * bytes_per_corner;
        context_.limits.memory_bytes.check(copied_bytes_, "bytes for instances with pivots of their own");
        std::size_t place = scene_.meshes.size();
        scene_.meshes.insert(scene_.meshes.end(), by_matrix.size() - 1, mesh);
        scene_.meshes.push_back(std::move(mesh));
        for (const auto& [matrix, nodes] : by_matrix) {
            for (const std::uint32_t node : nodes) {
                scene_.nodes[node].mesh = static_cast<std::uint32_t>(place);
            }
            transform_mesh(scene_.meshes[place++], std::bit_cast<glm::dmat4>(matrix));
        }
    }

    void assign_materials(std::uint32_t node, const Geometry& geometry) {
        const Object& model = *hierarchy_.models[node];
        std::vector<std::uint32_t>& materials = scene_.nodes[node].materials;
        for (const Object* object : model.children_of("Material")) {
            const auto [entry, is_new] = materials_.emplace(object, scene_.materials.size());
            if (is_new) {
                scene_.materials.push_back(read_material(document_, *object, textures_, context_.diagnostics));
            }
            materials.push_back(entry->second);
        }
        const std::vector<const Object*> textures = model.children_of("Texture");
        for (const Geometry::SlotTexture& given : geometry.slot_textures) {
            if (given.texture < textures.size()) {
                materials.resize(std::max<std::size_t>(materials.size(), given.slot + 1), no_index);
                materials[given.slot] = with_texture(materials[given.slot], given.role, *textures[given.texture]);
            }
        }
    }

    /// In FBX 6 one material may have other textures on other meshes, so each such pair is a material of its own.
    std::uint32_t with_texture(std::uint32_t base, TextureRole role, const Object& texture) {
        if (base != no_index && scene_.materials[base].texture(role)) {
            return base;
        }
        const auto [entry, is_new] = textured_.emplace(std::tuple(base, role, &texture), scene_.materials.size());
        if (is_new) {
            SourceMaterial material = base == no_index ? SourceMaterial() : scene_.materials[base];
            material.name = base == no_index ? document_.name_of(texture) : material.name;
            material.texture(role) = textures_.read(texture, material.name);
            if (material.texture(role)) {
                material.texture(role)->may_be_heights = role == TextureRole::Normal;
            }
            scene_.materials.push_back(std::move(material));
        }
        return entry->second;
    }

    const Document& document_;
    Hierarchy& hierarchy_;
    const ImportContext& context_;
    SourceScene& scene_;
    TextureReader textures_;
    std::map<std::string_view, const Object*> holders_;
    std::map<const Object*, std::uint32_t> materials_;
    std::map<std::tuple<std::uint32_t, TextureRole, const Object*>, std::uint32_t> textured_;
    std::size_t copied_bytes_ = 0;
};

} // namespace

void attach_meshes(const Document& document, Hierarchy& hierarchy, const ImportContext& context, SourceScene& scene) {
    MeshAssembler(document, hierarchy, context, scene).assemble();
}

} // namespace kiln::pipeline::fbx
