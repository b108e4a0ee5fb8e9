#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "build/file_hashes.hpp"
#include "cook/model/model_job.hpp"
#include "files/source_tree.hpp"

namespace kiln::pipeline {

/// Records which source has each name in the output folder, to find collisions. Not thread-safe.
class OutputNames {
public:
    struct Claim {
        std::string name;
        SourceFile source;
    };

    /// With `ignore_case`, names that differ only in letter case collide; else they are worth a warning.
    OutputNames(Arrangement arrangement, bool ignore_case, FileHashes& hashes)
        : arrangement_(arrangement), ignore_case_(ignore_case), hashes_(hashes) {}

    /// Takes all of the names, or with an error none. Copies of one image may share a name.
    bool take(std::vector<Claim> claims, Diagnostics& diagnostics);

    /// Whether `take` would have nothing to say of this claim.
    [[nodiscard]] bool is_free(const Claim& claim) const;

private:
    [[nodiscard]] bool is_same(const Claim& one, const Claim& other) const;
    void object(const Claim& first, const Claim& second, Diagnostics& diagnostics) const;

    Arrangement arrangement_;
    bool ignore_case_;
    FileHashes& hashes_;
    /// By folded name.
    std::unordered_map<std::string, std::vector<Claim>> claims_;
};

} // namespace kiln::pipeline
