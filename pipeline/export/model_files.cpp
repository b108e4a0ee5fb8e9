#include "export/model_files.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "kiln/sampling.hpp"

namespace kiln::pipeline {

ModelFiles::ModelFiles(const ExportOptions& options)
    : options_(options),
      tree_(options.model),
      model_(require(Model::open(tree_.file()))),
      meshes_(model_.mesh_count()) {
    check_lod(model_, options.lod);
}

std::vector<Part> ModelFiles::visible_parts() const {
    const std::vector<bool> hidden = model_.hidden_nodes();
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

std::vector<Transform> ModelFiles::pose() const {
    std::vector<Transform> pose(model_.rest_pose().begin(), model_.rest_pose().end());
    if (const std::optional<AnimationSet> clips = options_.pose.any() ? set() : std::nullopt) {
        std::vector<float> scratch(sample_scratch_size(clips->joint_count()));
        std::vector<Transform> set_pose(clips->joint_count());
        sample_clip(choose_clip(*clips, options_.pose.clip), options_.pose.seconds.value_or(0.0F), scratch, set_pose);
        apply_pose(require(bind(model_, *clips, options_.pose.retargeting())), set_pose, pose);
    }
    return pose;
}

std::string ModelFiles::stem() const {
    // Many readers end a name at a blank.
    std::string stem = safe_file_name(options_.output.stem().string());
    std::ranges::replace(stem, ' ', '_');
    return stem;
}

} // namespace kiln::pipeline
