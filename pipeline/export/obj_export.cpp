#include <map>

#include "cook/mesh/directions.hpp"
#include "export/model_files.hpp"
#include "export/obj_writer.hpp"
#include "export/texture_image.hpp"
#include "kiln/pose.hpp"
#include "kiln/skinning.hpp"

namespace kiln::pipeline {
namespace {

PosedPart pose_part(const Model& model, const Part& part, const Mesh& mesh, std::span<const glm::mat4> matrices,
                    std::span<const float> shape_weights) {
    const std::size_t count = mesh.lod(part.mesh_lod).vertex_count;
    PosedPart posed{std::vector<glm::vec3>(count), std::vector<glm::vec3>(count)};
    deform_part(model, part, mesh, matrices, shape_weights, {posed.positions, posed.normals});
    if (part.skin >= 0) {
        return posed;
    }
    const glm::mat4& matrix = matrices[part.node];
    const glm::dmat3 for_normals = normal_matrix(matrix);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const glm::dvec3 normal(posed.normals[vertex]);
        const glm::dvec3 turned = for_normals * normal;
        posed.positions[vertex] = matrix * glm::vec4(posed.positions[vertex], 1.0F);
        // A node that is scaled to nothing leaves no direction.
        posed.normals[vertex] = unit_or_zero(turned == glm::dvec3(0.0) ? normal : turned);
    }
    posed.mirrored = mirrors(matrix);
    return posed;
}

/// Returns the name of each material's image.
std::vector<std::string> add_images(const ModelFiles& source, const Path& folder, std::vector<ExportedFile>& files) {
    const Model& model = source.model();
    std::map<std::string_view, std::string> names;
    std::vector<std::string> images;
    for (std::size_t material = 0; material < model.material_count(); ++material) {
        const std::optional<MaterialTexture> texture = model.material(material).texture(TextureRole::BaseColor);
        if (texture && !names.contains(texture->path)) {
            const std::string name = fmt::format("{}.{}.png", source.stem(), names.size());
            const Bytes png = write_png(decode_texture(source.open<Texture>(texture->path)));
            files.push_back({folder / name, std::string(as_text(png))});
            names.emplace(texture->path, name);
        }
        images.push_back(texture ? names[texture->path] : "");
    }
    return images;
}

} // namespace

std::vector<ExportedFile> export_obj(const ExportOptions& options) {
    ModelFiles source(options);
    const Model& model = source.model();
    std::vector<glm::mat4> matrices(model.node_count());
    const ModelState state = source.state();
    model_matrices(model.parents(), state.pose, matrices);
    ObjWriter writer(model, source.stem() + ".mtl");
    for (const Part& part : source.visible_parts(state.visibility)) {
        const Mesh& mesh = source.mesh(part.mesh);
        writer.add_part(part, mesh, pose_part(model, part, mesh, matrices, state.shape_weights));
    }
    std::vector<ExportedFile> files;
    const Path folder = options.output.parent_path();
    std::string library = writer.library(add_images(source, folder, files));
    files.push_back({folder / (source.stem() + ".mtl"), std::move(library)});
    files.push_back({options.output, writer.text()});
    return files;
}

} // namespace kiln::pipeline
