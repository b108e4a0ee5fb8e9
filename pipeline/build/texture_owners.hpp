#pragma once

#include <map>
#include <string>
#include <unordered_set>

#include "base/path.hpp"
#include "build/file_hashes.hpp"

namespace kiln::pipeline {

/// Remembers, in a flat output folder, which converted files use each texture name, so that a later `convert` call does
/// not put another image under that name. Several processes may use one folder; one thread uses this object at a time.
class TextureOwners {
public:
    /// A converted file that uses a texture.
    struct User {
        /// Its output: the model, or the texture itself for an image that the call named.
        std::string output;
        /// The paths of its source and of the image.
        std::string source;
        std::string image;
        /// The hashes of the texture settings and of the image, when it was converted.
        Hash settings;
        Hash content;

        auto fields() { return std::tie(output, source, image, settings, content); }
    };

    /// `own_outputs` names the models that this call is about to write.
    TextureOwners(Path folder, std::unordered_set<std::string> own_outputs, FileHashes& hashes)
        : folder_(std::move(folder)), own_outputs_(std::move(own_outputs)), hashes_(hashes) {}

    /// Records that `user` takes the name `texture`, and returns nothing. If that would change the texture of another
    /// file it records nothing, unless `force`, and returns that file's output name. `user.content` is filled in here.
    [[nodiscard]] std::optional<std::string> take(const std::string& texture, User user, bool force);

private:
    [[nodiscard]] bool is_harmed(const User& earlier, const User& user, const std::string& texture);
    /// Returns a model from outside this call that refers to the texture. It is for one that has no record, as after a
    /// `build` or an older kiln.
    [[nodiscard]] std::optional<std::string> unrecorded_user(const std::string& texture);

    Path folder_;
    std::unordered_set<std::string> own_outputs_;
    FileHashes& hashes_;
    /// From each texture to such a model. Filled on first use.
    std::optional<std::map<std::string, std::string>> unrecorded_;
    /// The names that this call has taken, each for one content.
    std::unordered_set<std::string> taken_;
};

} // namespace kiln::pipeline
