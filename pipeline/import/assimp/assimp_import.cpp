#include "import/assimp/assimp_import.hpp"

#include <algorithm>
#include <map>

#include <assimp/config.h>
#include <assimp/Importer.hpp>

#include "base/paths.hpp"
#include "import/assimp/conversion.hpp"
#include "import/dropped_features.hpp"
#include "import/fbx/space.hpp"

namespace kiln::pipeline {
namespace {

using namespace assimp;

std::optional<SourceProperty> to_property(const aiString& name, const aiMetadataEntry& entry) {
    SourceProperty property{.name = to_name(name)};
    if (entry.mType == AI_AISTRING) {
        property.text = to_name(*static_cast<const aiString*>(entry.mData));
    } else if (entry.mType == AI_AIVECTOR3D) {
        const glm::dvec3 vector = to_glm(*static_cast<const aiVector3D*>(entry.mData));
        property.numbers = {vector.x, vector.y, vector.z};
    } else if (entry.mType == AI_BOOL) {
        property.numbers = {*static_cast<const bool*>(entry.mData) ? 1.0 : 0.0};
    } else if (entry.mType == AI_INT32) {
        property.numbers = {static_cast<double>(*static_cast<const std::int32_t*>(entry.mData))};
    } else if (entry.mType == AI_UINT64) {
        property.numbers = {static_cast<double>(*static_cast<const std::uint64_t*>(entry.mData))};
    } else if (entry.mType == AI_FLOAT) {
        property.numbers = {*static_cast<const float*>(entry.mData)};
    } else if (entry.mType == AI_DOUBLE) {
        property.numbers = {*static_cast<const double*>(entry.mData)};
    } else {
        return std::nullopt;
    }
    return property;
}

std::vector<SourceProperty> to_properties(const aiMetadata* metadata) {
    std::vector<SourceProperty> properties;
    for (unsigned index = 0; metadata != nullptr && index < metadata->mNumProperties; ++index) {
        if (auto property = to_property(metadata->mKeys[index], metadata->mValues[index])) {
            properties.push_back(*std::move(property));
        }
    }
    return properties;
}

void read_fbx_space(const aiScene& source, SourceScene& scene) {
    const std::vector<SourceProperty> settings = to_properties(source.mMetaData);
    const auto number = [&settings](std::string_view name, double fallback) {
        const auto found =
            std::find_if(settings.begin(), settings.end(), [&](const auto& one) { return one.name == name; });
        return found == settings.end() || found->numbers.empty() ? fallback : found->numbers[0];
    };
    set_fbx_space(scene, number);
}

class SceneConverter {
public:
    SceneConverter(const aiScene& source, std::string_view format, const ImportContext& context)
        : source_(source), format_(format), context_(context), scene_{.has_srgb_colors = format == "obj"} {}

    SourceScene convert() && {
        if (format_ == "fbx") {
            read_fbx_space(source_, scene_);
        }
        if (source_.HasLights() || source_.HasCameras()) {
            warn_feature_dropped(context_.diagnostics, "each light and camera", "kiln's own importer reads them");
        }
        add_root(*source_.mRootNode);
        add_meshes();
        convert_materials(source_, context_, scene_);
        if (!context_.settings.drop_clips) {
            convert_clips(source_, nodes_by_name_, context_, scene_);
        }
        return std::move(scene_);
    }

private:
    /// The root is not one of the file's nodes. It holds Assimp's conversion of axes.
    void add_root(const aiNode& root) {
        if (root.mNumMeshes > 0) {
            mesh_holders_.emplace_back(scene_.nodes.size(), &root);
            scene_.nodes.push_back({.name = to_utf8(stem_of(context_.name))});
        }
        for (const aiNode* child : std::span(root.mChildren, root.mNumChildren)) {
            add_node(*child, no_index, 1);
        }
    }

    void add_node(const aiNode& source, std::uint32_t parent, std::size_t depth) {
        context_.limits.nesting.check(depth, "nodes one inside another");
        const std::string name = to_name(source.mName);
        const auto [outer, inner] = decompose(to_glm(source.mTransformation));
        const bool sheared = inner && !is_animated(source);
        if (sheared) {
            scene_.nodes.push_back({.name = helper_name(name), .parent = parent, .transform = outer});
            parent = static_cast<std::uint32_t>(scene_.nodes.size() - 1);
        }
        const auto index = static_cast<std::uint32_t>(scene_.nodes.size());
        scene_.nodes.push_back({.name = name,
                                .parent = parent,
                                .transform = sheared ? *inner : outer,
                                .properties = to_properties(source.mMetaData)});
        nodes_by_name_.emplace(to_name(source.mName), index);
        if (source.mNumMeshes > 0) {
            mesh_holders_.emplace_back(index, &source);
        }
        for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) {
            add_node(*child, index, depth + 1);
        }
    }

    /// Keys replace a node's whole matrix, so a helper would add its part of the matrix a second time.
    [[nodiscard]] bool is_animated(const aiNode& node) const {
        return std::any_of(
            source_.mAnimations, source_.mAnimations + source_.mNumAnimations, [&](const aiAnimation* take) {
                return std::any_of(take->mChannels, take->mChannels + take->mNumChannels,
                                   [&](const aiNodeAnim* channel) { return channel->mNodeName == node.mName; });
            });
    }

    void add_meshes() {
        std::map<std::vector<unsigned>, std::size_t> first_holders;
        for (const auto& [index, holder] : mesh_holders_) {
            SourceNode& node = scene_.nodes[index];
            const std::vector pieces(holder->mMeshes, holder->mMeshes + holder->mNumMeshes);
            if (const auto [first, is_new] = first_holders.emplace(pieces, index); !is_new) {
                const SourceNode& original = scene_.nodes[first->second];
                std::tie(node.mesh, node.materials, node.skin) =
                    std::tie(original.mesh, original.materials, original.skin);
                continue;
            }
            ConvertedMesh converted = convert_mesh(source_, pieces, nodes_by_name_, context_);
            node.mesh = static_cast<std::uint32_t>(scene_.meshes.size());
            node.materials = std::move(converted.materials);
            node.skin = std::move(converted.skin);
            scene_.meshes.push_back(std::move(converted.mesh));
        }
    }

    const aiScene& source_;
    std::string_view format_;
    const ImportContext& context_;
    SourceScene scene_;
    NodesByName nodes_by_name_;
    std::vector<std::pair<std::size_t, const aiNode*>> mesh_holders_;
};

} // namespace

SourceScene import_with_assimp(ByteSpan file, std::string_view format, const ImportContext& context) {
    // Assimp chooses its reader by the extension, and looks for a missing material library by the stem.
    const std::string name = fmt::format("{}.{}", stem_of(context.name), format);
    Assimp::Importer importer;
    importer.SetIOHandler(confined_files(name, file, context).release());
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_OPTIMIZE_EMPTY_ANIMATION_CURVES, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* source = importer.ReadFile(name, 0);
    if (source == nullptr || source->mRootNode == nullptr) {
        fail(Code::FileMalformed, "it cannot be read as {}: {}; export it again", format,
             trim(importer.GetErrorString()));
    }
    return SceneConverter(*source, format, context).convert();
}

} // namespace kiln::pipeline
