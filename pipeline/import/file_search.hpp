#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "import/source_tree.hpp"

namespace kiln::pipeline {

/// Finds the files that art refers to, wherever in a tree they have ended up. Thread-safe.
///
/// Each search returns the equally good matches of its first step that has any, in byte order.
class FileSearch {
public:
    explicit FileSearch(TreeSettings settings) : tree_(std::move(settings)) {}

    [[nodiscard]] const SourceTree& tree() const { return tree_; }

    /// As written, from the folder of `holder`; then in another letter case and with either slash.
    [[nodiscard]] std::vector<SourceFile> find_at(std::string_view reference, const SourceFile& holder) const;

    /// As `find_at`; then by its file name, nearest folder first.
    [[nodiscard]] std::vector<SourceFile> find_file(std::string_view reference, const SourceFile& holder) const;

    /// As `find_file`, among images that kiln reads; then as a shortened (8.3) name; then with another extension.
    /// Each step tries all the references, which are ways of naming one image.
    [[nodiscard]] std::vector<SourceFile> find_image(std::span<const std::string> references,
                                                     const SourceFile& holder) const;

private:
    /// From a form of a name to the files that have it, in byte order.
    using Index = std::unordered_map<std::string, std::vector<const SourceFile*>>;
    enum class Form { FileName, ShortName, Stem, ShortStem };

    [[nodiscard]] const Index& index(Form form) const;
    [[nodiscard]] std::vector<SourceFile> find_named(Form form, std::string_view reference,
                                                     const SourceFile& holder) const;

    SourceTree tree_;
    mutable OnceMap<Form, Index> indices_;
};

} // namespace kiln::pipeline
