#pragma once

// What instances share: all that follows from a model, and from the nodes and materials that they change in it.

#include <map>
#include <set>

#include "kiln/scene.hpp"

namespace kiln::detail {

/// A model, or a mesh with none, as a scene draws it.
struct Shape {
    Handle<Model> model;
    std::optional<DynamicMesh> dynamic;
    /// By the numbers in the parts. Empty for a dynamic mesh.
    std::vector<Ref<Mesh>> meshes;
    Scene::Surfaces surfaces;
    std::vector<float> lod_errors;
    Box bounds;
    std::vector<glm::mat4> rest_matrices;
    /// Where each skin's bones start among all of them, and then their count.
    std::vector<std::uint32_t> skin_starts = {0};
    /// For a mesh with no model: what a later file of that name must still have.
    std::uint32_t slot_count = 0;
};

struct LookPart {
    Part part;
    /// One for each slot.
    std::vector<std::shared_ptr<const Surface>> surfaces;
    /// Whether its node's matrix at rest changes anything, and whether it mirrors.
    bool moved = false;
    bool mirrored = false;
    std::span<const ShapeTarget> targets;
};

/// By names, which still hold when the model is reloaded.
struct Variation {
    /// The nodes that the game has shown or hidden against the model's own setting, and whether each is visible.
    std::map<std::string, bool, std::less<>> nodes;
    /// The model's material variant, or empty.
    std::string variant;
    std::map<std::string, std::shared_ptr<const Surface>, std::less<>> materials;
    /// What the instance's clips now show or hide. After a reload it is replaced before anything is drawn.
    std::vector<NodeVisibility> animated;

    friend auto operator<=>(const Variation&, const Variation&) = default;
};

struct Look {
    std::shared_ptr<Shape> shape;
    Variation variation;
    /// What is not hidden, for each LOD.
    std::vector<std::vector<LookPart>> lods;
    /// Whether it shows a mesh that the model hides, and so may reach outside the shape's bounds.
    bool shows_more = false;
    std::size_t users = 0;
    /// Below `Looks::number_count`, and unique among the looks in use.
    std::uint32_t number = 0;
};

/// Returns the surface that a model's look draws for one of the model's materials.
[[nodiscard]] const std::shared_ptr<const Surface>& surface_of(const Look& look, std::size_t material);

class Looks {
public:
    explicit Looks(ResourceCache& cache) : cache_(cache) {}

    /// Each of these adds a user, which `release` takes away.
    [[nodiscard]] Look* of_model(const Handle<Model>& model);
    [[nodiscard]] Look* of_mesh(const Handle<Mesh>& mesh, Scene::Surfaces surfaces);
    [[nodiscard]] Look* of_mesh(const DynamicMesh& mesh, Scene::Surfaces surfaces);
    [[nodiscard]] Look* varied(const std::shared_ptr<Shape>& shape, Variation variation);
    void release(Look* look);
    [[nodiscard]] std::size_t number_count() const { return looks_.size() + free_numbers_.size(); }

    /// Takes up the models and meshes that the cache has reloaded. Returns whether there were any.
    bool refresh();

private:
    /// The Ref's id or the dynamic mesh's, and a lone mesh's surfaces.
    using ShapeKey = std::pair<Hash, Scene::Surfaces>;

    [[nodiscard]] std::shared_ptr<Shape> shape_at(const ShapeKey& key, bool& is_new);
    void describe(const Handle<Model>& model, Shape& shape);
    bool refresh(Shape& shape);

    ResourceCache& cache_;
    std::map<ShapeKey, std::weak_ptr<Shape>> shapes_;
    std::map<const Shape*, ShapeKey> keys_;
    std::map<std::pair<const Shape*, Variation>, Look> looks_;
    std::vector<std::uint32_t> free_numbers_;
};

} // namespace kiln::detail
