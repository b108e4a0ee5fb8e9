#include "export/model_files.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "format/visibility.hpp"

namespace kiln::pipeline {

ModelFiles::ModelFiles(const ExportOptions& options)
    : options_(options),
      tree_(options.model),
      model_(require(Model::open(tree_.file()))),
      meshes_(model_.mesh_count()) {
    check_lod(model_, options.lod);
}

std::vector<Part> ModelFiles::visible_parts(std::span<const Visibility> visibility) const {
    const std::vector<bool> hidden = format::hidden_nodes(
        visibility.size(), [this](std::size_t node) { return model_.parents()[node]; },
        [visibility](std::size_t node) { return visibility[node]; });
    std::vector<Part> parts;
    std::ranges::copy_if(model_.lod(options_.lod).parts, std::back_inserter(parts),
                         [&hidden](const Part& part) { return !hidden[part.node]; });
    return parts;
}

const Mesh& ModelFiles::mesh(std::size_t index) {
    std::optional<Mesh>& mesh = meshes_[index];
    if (!mesh) {
        mesh = open<Mesh>(model_.mesh(index).path);
        require(model_.check_mesh(index, *mesh));
    }
    return *mesh;
}

std::optional<AnimationSet> ModelFiles::set() const {
    if (options_.pose.set) {
        return require(AnimationSet::open(CookedTree(*options_.pose.set).file()));
    }
    const Result<Blob> own = tree_.open(own_set_of(tree_.names().front()));
    if (!own && own.error().code == ErrorCode::NotFound) {
        if (options_.pose.any()) {
            fail(Code::CookedFile, "it has no clips of its own; give --anim an animation set");
        }
        return std::nullopt;
    }
    return require(AnimationSet::open(require(own)));
}

ModelState ModelFiles::state() const {
    ModelState state(model_);
    if (const std::optional<AnimationSet> clips = options_.pose.any() ? set() : std::nullopt) {
        const Clip clip = choose_clip(*clips, options_.pose.clip);
        state.sample(*clips, options_.pose.binding(model_, *clips), clip, options_.pose.seconds.value_or(0.0F));
    }
    return state;
}

std::string ModelFiles::stem() const {
    // Many readers end a name at a blank.
    std::string stem = safe_file_name(options_.output.stem().string());
    std::ranges::replace(stem, ' ', '_');
    return stem;
}

} // namespace kiln::pipeline
