#pragma once

#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "kiln/blob.hpp"
#include "kiln/hash.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

/// What a material needs to know of an image.
struct ImageTraits {
    /// Of the image's alpha, by the settings or else by the pixels.
    AlphaMode alpha = AlphaMode::Opaque;
    /// Of the image as an opacity map.
    AlphaMode opacity = AlphaMode::Opaque;
    bool grey = false;

    auto fields() { return std::tie(alpha, opacity, grey); }
};

struct ImageFacts {
    ImageTraits traits;
    /// Why it cannot be cooked, or empty.
    std::string fault;
    /// Whether that is a fault of the file, and not that kiln does not read its kind.
    bool damaged = false;
    /// These decide which settings can change its texture. A model is not told them, as it does not depend on them.
    glm::uvec2 size{0};
    bool has_floats = false;

    auto fields() { return std::tie(traits, fault, damaged, size.x, size.y, has_floats); }
};

/// The result of a search for a file that a model refers to. Files go by their names in the source tree.
struct FoundFile {
    /// Empty if nothing was found.
    std::string name;
    /// A file that fits the reference as well, and has other content; or empty.
    std::string rival;
    /// If it was found by its file name alone, in what is plainly another model's folder: that model. Else empty.
    std::string other_model;
};

/// Warns if `found` may not be the file that the artist meant. `what` is its role, as in "texture", and `ambiguous` the
/// code for a tie.
void warn_if_uncertain(const FoundFile& found, std::string_view what, std::string_view reference, Code ambiguous,
                       const Place& place, Diagnostics& diagnostics);

/// All that cooking a model can learn beyond its own bytes and settings. A build notes each question with its answer,
/// and cooks the model again when one of the answers changes.
///
/// Files go by their names in the source tree, so that nothing cooked or said depends on where that is. A name must be
/// the model's own, or one that a search gave.
class Sources {
public:
    virtual ~Sources() = default;

    /// These three are those of FileSearch.
    [[nodiscard]] virtual std::vector<std::string> find_at(std::string_view reference, const std::string& holder) = 0;
    [[nodiscard]] virtual FoundFile find_file(std::string_view reference, const std::string& holder) = 0;
    [[nodiscard]] virtual FoundFile find_image(std::span<const std::string> references, const std::string& holder) = 0;

    [[nodiscard]] virtual Blob read(const std::string& name) = 0;
    /// The hash of what `read` returns.
    [[nodiscard]] virtual Hash content_hash(const std::string& name) { return hash_bytes(read(name).bytes()); }
    [[nodiscard]] virtual bool same_content(const std::string& one, const std::string& other) = 0;
    [[nodiscard]] virtual ImageFacts image_facts(const std::string& name) = 0;
    /// For the images that are embedded in the model.
    [[nodiscard]] virtual TextureSettings image_settings() = 0;
};

} // namespace kiln::pipeline
