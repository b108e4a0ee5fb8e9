#pragma once

#include <map>
#include <string>
#include <vector>

#include "make_art/fbx_record.hpp"
#include "make_art/shape.hpp"

namespace kiln::art {

/// An FBX 7 file: Y-up, in metres and at 30 frames a second, until `set_global` says otherwise.
class FbxFile {
public:
    using Id = std::int64_t;
    static constexpr Id scene_root = 0;

    static constexpr std::int32_t constant_key = 0x2;
    static constexpr std::int32_t linear_key = 0x4;
    /// Cubic, with the slopes in `Key::data`.
    static constexpr std::int32_t cubic_key = 0x408;

    struct Key {
        double seconds = 0.0;
        float value = 0.0F;
        std::int32_t flags = linear_key;
        /// The slope on the right, the next key's slope on the left, and the two weights packed.
        glm::vec4 data{0.0F};
    };

    FbxFile();
    FbxFile(const FbxFile&) = delete;
    FbxFile(FbxFile&&) = default;

    FbxRecord& root() { return root_; }
    FbxRecord& record(Id id) { return *objects_.at(id); }
    Id add_object(const std::string& kind, const std::string& name, const std::string& subtype = "");
    void connect(Id child, Id parent, const std::string& property = "");

    /// Sets a property, replacing one of that name. With "U" among the flags it is the user's own.
    static void set_property(FbxRecord& owner, const std::string& name, const std::vector<FbxValue>& values,
                             const std::string& flags = "");
    void set(Id id, const std::string& name, const FbxValue& value) { set_property(record(id), name, {value}); }
    void set(Id id, const std::string& name, double x, double y, double z) {
        set_property(record(id), name, {x, y, z});
    }
    void set_global(const std::string& name, const FbxValue& value) {
        set_property(root_["GlobalSettings"], name, {value});
    }

    Id add_node(const std::string& name, Id parent = scene_root, const std::string& type = "Null");
    /// A node with a geometry of its own, which is the next id.
    Id add_mesh(const std::string& name, const Shape& shape, Id parent = scene_root);
    static Id geometry_of(Id mesh) { return mesh + 1; }
    /// Adds `LayerElement<kind>` to a geometry, for the caller to fill.
    FbxRecord& add_layer(Id geometry, const std::string& kind, const std::string& mapping,
                         const std::string& reference = "Direct");

    Id add_material(Id node, const std::string& name, const glm::dvec3& color);
    /// With `content`, the image is embedded.
    Id add_texture(Id material, const std::string& property, const std::string& file, const std::string& content = "");

    Id add_skin(Id geometry);
    /// `bone_matrix` and `mesh_matrix` are where the two were in the world when they were bound.
    Id add_cluster(Id skin, Id bone, const std::vector<std::int32_t>& positions, const std::vector<double>& weights,
                   const glm::dmat4& bone_matrix, const glm::dmat4& mesh_matrix = glm::dmat4(1.0));

    /// Returns its first layer; the take is the id before.
    Id add_take(const std::string& name, double start, double end);
    /// Returns the curve. `axis` is -1 for a property that is one number.
    Id animate(Id layer, Id node, const std::string& property, int axis, const std::vector<Key>& keys);

    [[nodiscard]] std::string ascii() const { return fbx_ascii(root_, 7400); }
    [[nodiscard]] std::string binary(int version = 7400) const { return fbx_binary(root_, version); }

private:
    FbxRecord root_;
    std::map<Id, FbxRecord*> objects_;
    std::map<std::tuple<Id, Id, std::string>, Id> curve_nodes_;
};

} // namespace kiln::art
