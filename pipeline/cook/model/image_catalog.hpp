#pragma once

#include <optional>
#include <string>

#include "base/once_map.hpp"
#include "cook/texture/cook_texture.hpp"
#include "import/source_tree.hpp"
#include "kiln/hash.hpp"
#include "settings/config.hpp"

namespace kiln::pipeline {

struct ImageFacts {
    /// Of the file's bytes.
    Hash hash;
    ImageTraits traits;
    /// Why it cannot be cooked, if it cannot.
    std::optional<Failure> failure;
};

/// Looks at each image file once, however many models ask about it. Thread-safe.
class ImageCatalog {
public:
    explicit ImageCatalog(const Config& config) : config_(config) {}

    [[nodiscard]] const ImageFacts& facts(const SourceFile& image) const;

private:
    const Config& config_;
    mutable OnceMap<std::filesystem::path, ImageFacts> facts_;
};

} // namespace kiln::pipeline
