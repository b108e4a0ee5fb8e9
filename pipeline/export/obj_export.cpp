#include "export/obj_export.hpp"
#include <algorithm>
#include <map>
#include "base/results.hpp"

#include "base/paths.hpp"
#include "cook/mesh/directions.hpp"
#include "export/obj_writer.hpp"
#include "export/texture_image.hpp"
#include "files/cooked_tree.hpp"
#include "image/image.hpp"
#include "kiln/binding.hpp"
#include "kiln/pose.hpp"
#include "kiln/sampling.hpp"
#include "kiln/skinning.hpp"
#include "kiln/texture.hpp"

namespace kiln::pipeline {
namespace {

std::vector<glm::mat4> node_matrices(const Model& model, const ExportOptions& options) {
    std::vector<Transform> pose(model.rest_pose().begin(), model.rest_pose().end());
    if (options.pose.any()) {
        const std::string own_set = own_set_of(options.model);
        const auto set = require(AnimationSet::open(CookedTree(options.pose.set.value_or(own_set)).file()));
        std::vector<float> scratch(sample_scratch_size(set.joint_count()));
        std::vector<Transform> set_pose(set.joint_count());
        sample_clip(choose_clip(set, options.pose.clip), options.pose.seconds.value_or(0.0F), scratch, set_pose);
        apply_pose(require(bind(model, set, options.pose.retargeting())), set_pose, pose);
    }
    std::vector<glm::mat4> matrices(model.node_count());
    model_matrices(model.parents(), pose, matrices);
    return matrices;
}

PosedPart pose_part(const Model& model, const Part& part, const Mesh& mesh, std::span<const glm::mat4> matrices) {
    const std::size_t count = mesh.lod(part.mesh_lod).vertex_count;
    PosedPart posed{std::vector<glm::vec3>(count), std::vector<glm::vec3>(count)};
    if (part.skin >= 0) {
        std::vector<glm::mat4> bones(mesh.joint_count());
        bone_matrices(model.skin(static_cast<std::size_t>(part.skin)), matrices, bones);
        skin_vertices(mesh, bones, {.positions = posed.positions, .normals = posed.normals});
        return posed;
    }
    const glm::mat4& matrix = matrices[part.node];
    const glm::dmat3 for_normals = normal_matrix(matrix);
    const VertexStream positions = *mesh.find_stream(Attribute::Position);
    const VertexStream normals = *mesh.find_stream(Attribute::Normal);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const glm::dvec3 normal(normals[vertex]);
        const glm::dvec3 turned = for_normals * normal;
        posed.positions[vertex] = matrix * glm::vec4(glm::vec3(positions[vertex]), 1.0F);
        // A node that is scaled to nothing leaves no direction.
        posed.normals[vertex] = unit_or_zero(turned == glm::dvec3(0.0) ? normal : turned);
    }
    posed.mirrored = mirrors(matrix);
    return posed;
}

template <class Resource>
Resource open_referred(const CookedTree& tree, std::string_view reference) {
    return require(Resource::open(require(tree.open(resolve_reference(tree.names().front(), reference)))));
}

/// Returns the name of each material's image.
std::vector<std::string> add_images(const CookedTree& tree, const Model& model, const std::filesystem::path& folder,
                                    const std::string& stem, std::vector<ExportedFile>& files) {
    std::map<std::string_view, std::string> names;
    std::vector<std::string> images;
    for (std::size_t material = 0; material < model.material_count(); ++material) {
        const std::optional<MaterialTexture> texture = model.material(material).texture(TextureRole::BaseColor);
        if (texture && !names.contains(texture->path)) {
            const std::string name = fmt::format("{}.{}.png", stem, names.size());
            const Bytes png = write_png(decode_texture(open_referred<Texture>(tree, texture->path)));
            files.push_back({folder / name, std::string(as_text(png))});
            names.emplace(texture->path, name);
        }
        images.push_back(texture ? names[texture->path] : "");
    }
    return images;
}

} // namespace

std::vector<ExportedFile> export_obj(const ExportOptions& options) {
    const CookedTree tree(options.model);
    const auto model = require(Model::open(tree.file()));
    check_lod(model, options.lod);
    const std::vector<glm::mat4> matrices = node_matrices(model, options);
    // Many readers end a name at a blank.
    std::string stem = safe_file_name(options.output.stem().string());
    std::replace(stem.begin(), stem.end(), ' ', '_');

    ObjWriter writer(model, stem + ".mtl");
    std::vector<std::optional<Mesh>> meshes(model.mesh_count());
    for (const Part& part : model.lod(options.lod).parts) {
        std::optional<Mesh>& mesh = meshes[part.mesh];
        mesh = mesh ? *mesh : open_referred<Mesh>(tree, model.mesh(part.mesh).path);
        require(model.check_mesh(part.mesh, *mesh));
        writer.add_part(part, *mesh, pose_part(model, part, *mesh, matrices));
    }
    std::vector<ExportedFile> files;
    const std::filesystem::path folder = options.output.parent_path();
    std::string library = writer.library(add_images(tree, model, folder, stem, files));
    files.push_back({folder / (stem + ".mtl"), std::move(library)});
    files.push_back({options.output, writer.text()});
    return files;
}

} // namespace kiln::pipeline
