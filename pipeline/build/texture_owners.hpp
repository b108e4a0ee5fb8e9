#pragma once

#include <filesystem>
#include <string>
#include <unordered_set>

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
        /// Of the image, when it was converted.
        Hash content;

        auto fields() { return std::tie(output, source, image, content); }
    };

    TextureOwners(std::filesystem::path folder, FileHashes& hashes) : folder_(std::move(folder)), hashes_(hashes) {}

    /// Records that `user` takes the name `texture`, and returns nothing. If that would change the texture of another
    /// file it records nothing, unless `force`, and returns that file's output name. `user.content` is filled in here.
    [[nodiscard]] std::optional<std::string> take(const std::string& texture, User user, bool force);

private:
    [[nodiscard]] bool is_harmed(const User& earlier, const User& user);

    std::filesystem::path folder_;
    FileHashes& hashes_;
    /// The names that this call has taken, each for one content.
    std::unordered_set<std::string> taken_;
};

} // namespace kiln::pipeline
