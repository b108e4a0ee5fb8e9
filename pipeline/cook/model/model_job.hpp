#pragma once

#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "import/sources.hpp"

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

/// All that cooking one model depends on.
struct ModelJob {
    /// In the source tree.
    const std::string& name;
    const Settings& settings;
    Arrangement arrangement;
    Sources& sources;
    Diagnostics& diagnostics;
};

struct OutputFile {
    /// In the output folder, with '/'.
    std::string name;
    Bytes bytes;
};

/// An image file that a model wants cooked.
struct TextureRequest {
    std::string image;
    TextureUse use = TextureUse::Color;
    /// Off for a damaged image, which is asked for only so that it fails under its own name.
    bool referred_to = true;

    auto fields() { return std::tie(image, use, referred_to); }
};

struct CookedModel {
    /// What is referred to comes before what refers to it.
    std::vector<OutputFile> files;
    std::vector<TextureRequest> textures;
};

} // namespace kiln::pipeline
