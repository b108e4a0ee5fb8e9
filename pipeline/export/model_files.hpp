#pragma once

#include "base/results.hpp"
#include "export/exporting.hpp"
#include "files/cooked_tree.hpp"
#include "kiln/names.hpp"

namespace kiln::pipeline {

/// The model that is being exported, and the files that it refers to.
class ModelFiles {
public:
    /// Fails if the model cannot be opened, or lacks the LOD.
    explicit ModelFiles(const ExportOptions& options);

    [[nodiscard]] const Model& model() const { return model_; }
    /// Returns the parts of the chosen LOD that are not hidden. `visibility` has an entry for each node.
    [[nodiscard]] std::vector<Part> visible_parts(std::span<const Visibility> visibility) const;
    [[nodiscard]] const Mesh& mesh(std::size_t index);
    /// Returns the set that the options name, or else the model's own. Without either, it fails if the options ask
    /// for a pose, and else returns nothing.
    [[nodiscard]] std::optional<AnimationSet> set() const;
    /// Returns the model at the time that the options ask for, or as it was saved.
    [[nodiscard]] ModelState state() const;
    /// Returns the start of the names of the files beside the main one.
    [[nodiscard]] std::string stem() const;

    template <class Resource>
    [[nodiscard]] Resource open(std::string_view reference) const {
        return require(Resource::open(require(tree_.open(resolve_reference(tree_.names().front(), reference)))));
    }

private:
    const ExportOptions& options_;
    CookedTree tree_;
    Model model_;
    std::vector<std::optional<Mesh>> meshes_;
};

} // namespace kiln::pipeline
