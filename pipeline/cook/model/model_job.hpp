#pragma once

#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/glob_index.hpp"
#include "cook/animation/retarget_clips.hpp"
#include "files/sources.hpp"

namespace kiln::pipeline {

/// Where outputs go in the output folder.
enum class Arrangement {
    /// At their source's place in the tree.
    Mirrored,
    /// All at the top.
    Flat,
};

/// The name in the output folder to which a source's outputs add their suffixes.
[[nodiscard]] std::string output_base(const std::string& source, Arrangement arrangement);

/// An image file that a model wants cooked.
struct TextureRequest {
    std::string image;
    TextureUse use = TextureUse::Color;
    /// Off for a damaged image, which is asked for only so that it fails under its own name.
    bool referred_to = true;

    auto fields() { return std::tie(image, use, referred_to); }
};

/// Is told the name of each step of cooking as it begins, as in "cooking meshes".
using StepListener = std::function<void(std::string_view step)>;

/// All that cooking one model depends on.
struct ModelJob {
    /// In the source tree.
    const std::string& name;
    const Settings& settings;
    Arrangement arrangement;
    Sources& sources;
    Diagnostics& diagnostics;
    /// Image files to cook as if the model embedded them, since another image has their name in a flat folder.
    std::span<const TextureRequest> private_textures;
    /// An index of the patterns of `settings.scene.materials` that outlasts the job, or null to have one made.
    const GlobIndex* material_patterns = nullptr;
    StepListener begin_step = [](std::string_view) {};
    /// Returns the prepared scenes of the files that `lod_clips` names. It is called only for a skinned model.
    std::function<std::vector<SourceScene>()> clip_scenes = [] { return std::vector<SourceScene>(); };
    /// Returns the model that `retarget_to` names, unless that is this one or none.
    std::function<std::optional<RetargetModel>()> retarget_model = [] { return std::nullopt; };
};

struct OutputFile {
    /// In the output folder, with '/'.
    std::string name;
    Bytes bytes;
};

struct CookedModel {
    /// What is referred to comes before what refers to it.
    std::vector<OutputFile> files;
    std::vector<TextureRequest> textures;
    /// As `SourceScene::matched_patterns`.
    std::set<std::string> matched_patterns;
};

} // namespace kiln::pipeline
