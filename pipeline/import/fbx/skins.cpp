#include "import/fbx/skins.hpp"

#include <algorithm>

#include <glm/gtc/type_ptr.hpp>

namespace kiln::pipeline::fbx {
namespace {

std::optional<glm::dmat4> read_matrix(Record record) {
    const std::vector<double> numbers = record.numbers<double>();
    if (numbers.size() != 16 ||
        std::all_of(numbers.begin(), numbers.end(), [](double number) { return number == 0.0; })) {
        return std::nullopt;
    }
    return glm::dmat4(glm::dmat4x3(glm::make_mat4(numbers.data())));
}

/// In the file, a cluster's `Transform` already leads from the mesh to the bone; `TransformLink` is the bone's own.
glm::dmat4 inverse_bind(Record cluster, const glm::dmat4& mesh_matrix) {
    if (const std::optional<glm::dmat4> to_bone = read_matrix(cluster["Transform"])) {
        return *to_bone;
    }
    return glm::inverse(read_matrix(cluster["TransformLink"]).value_or(glm::dmat4(1.0))) * mesh_matrix;
}

/// A skin of the type Blend lists each position's share. Those that it leaves out are linear.
void read_skinning_method(Record skin, SourceMesh& mesh) {
    const std::string_view type = skin["SkinningType"].text();
    std::vector<float> shares(mesh.positions.size(), type == "DualQuaternion" ? 1.0F : 0.0F);
    const auto positions = skin["Indexes"].numbers<std::int32_t>();
    const auto weights = type == "Blend" ? skin["BlendWeights"].numbers<float>() : std::vector<float>();
    for (std::size_t index = 0; index < weights.size(); ++index) {
        const std::size_t position = index < positions.size() ? static_cast<std::uint32_t>(positions[index]) : index;
        if (position < shares.size() && weights[index] > 0.0F) {
            shares[position] = std::min(weights[index], 1.0F);
        }
    }
    if (std::ranges::count(shares, 0.0F) < std::ssize(shares)) {
        mesh.dual_quaternion_shares = std::move(shares);
    }
}

} // namespace

SourceSkin read_skin(const Object& geometry, const Hierarchy& hierarchy, const glm::dmat4& mesh_matrix,
                     const ImportContext& context, SourceMesh& mesh) {
    SourceSkin skin;
    std::vector<const Object*> clusters;
    for (const Object* deformer : geometry.children_of("Deformer", "Skin")) {
        read_skinning_method(deformer->record, mesh);
        const std::vector<const Object*> own = deformer->children_of("Deformer", "Cluster");
        std::copy_if(own.begin(), own.end(), std::back_inserter(clusters),
                     [](const Object* cluster) { return cluster->record["Indexes"].number_count() > 0; });
    }
    for (const Object* cluster : clusters) {
        const Object* bone = cluster->child("Model");
        if (bone == nullptr || hierarchy.nodes[bone->index] == no_index) {
            context.diagnostics.warn(
                Code::InfluencesDropped,
                fmt::format("mesh '{}' has weights on a joint that the file lacks; export it with its whole skeleton",
                            mesh.name));
            continue;
        }
        const auto positions = cluster->record["Indexes"].numbers<std::int32_t>();
        const auto weights = cluster->record["Weights"].numbers<float>();
        if (positions.size() != weights.size()) {
            cluster->record.fail_here(fmt::format("of mesh '{}' has {} vertices and {} weights", mesh.name,
                                                  positions.size(), weights.size()));
        }
        context.limits.joints.check(skin.joints.size() + 1, "or more joints in a skin");
        // Exporters leave the weights of vertices that were deleted; those past the mesh's end move nothing.
        for (std::size_t index = 0; index < positions.size(); ++index) {
            if (const auto position = static_cast<std::uint32_t>(positions[index]); position < mesh.positions.size()) {
                mesh.influences.push_back({position, static_cast<std::uint32_t>(skin.joints.size()), weights[index]});
            }
        }
        skin.joints.push_back(hierarchy.nodes[bone->index]);
        skin.inverse_binds.push_back(inverse_bind(cluster->record, mesh_matrix));
    }
    return skin;
}

} // namespace kiln::pipeline::fbx
