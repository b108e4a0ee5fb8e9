#pragma once

#include <functional>
#include <map>
#include <string>

#include "build/file_hashes.hpp"
#include "build/plan.hpp"
#include "build/record.hpp"

namespace kiln::pipeline {

/// Answers one action's questions about the source tree: a worker's as it cooks, or an earlier run's again.
/// It opens only files that the tree lists or its own searches found, whatever names a record holds.
class SourceQueries {
public:
    using Probe = std::function<ImageFacts(const Source& image)>;

    SourceQueries(const Source& source, const Config& config, const Settings& settings, FileHashes& hashes,
                  const Probe& probe)
        : source_(source), config_(config), settings_(settings), hashes_(hashes), probe_(probe) {}

    [[nodiscard]] std::string answer(const Question& question);

    /// Returns a message on what has changed since the run, or an empty one if all its inputs hold. `same_tree` skips
    /// the searches.
    [[nodiscard]] std::string first_change(const Run& run, bool same_tree);

    /// Returns the source file of that name, or null if there is none.
    [[nodiscard]] const SourceFile* find(const std::string& name) const;
    /// Fails for such a name.
    [[nodiscard]] const SourceFile& file(const std::string& name) const;

    /// The digest of the tree, if the run's searches give the same answers in any tree that has it; else zero.
    [[nodiscard]] Hash tree_digest_for(const Run& run) const;

private:
    [[nodiscard]] FileSearch::Result candidates_for(const Question& question) const;
    [[nodiscard]] SearchAnswer search(const Question& question);
    [[nodiscard]] ClipFiles clip_files(std::span<const std::string> entries);
    [[nodiscard]] std::string rival(const Question& question);
    [[nodiscard]] bool same_content(const SourceFile& one, const SourceFile& other);
    [[nodiscard]] bool same_content(const Question& question);

    const Source& source_;
    const Config& config_;
    const Settings& settings_;
    FileHashes& hashes_;
    const Probe& probe_;
    std::map<std::string, SourceFile> found_;
};

[[nodiscard]] inline bool is_search(const Question& question) {
    return question.ask <= Ask::FindImage;
}

} // namespace kiln::pipeline
