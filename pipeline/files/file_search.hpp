#pragma once

#include <memory>
#include <set>
#include <span>
#include <unordered_map>

#include "files/source_tree.hpp"

namespace kiln::pipeline {

/// Whether a folder has a name such as `textures`, `maps` or `materials`, which says nothing of whose files it holds.
[[nodiscard]] bool is_texture_folder_name(std::string_view name);

/// The files that fit a reference equally well. Many searches may share one, so that a large tie is compared once.
class Candidates {
public:
    using SameContent = std::function<bool(const SourceFile&, const SourceFile&)>;

    /// In byte order. There is one at least, and the first is the one to use.
    std::vector<SourceFile> files;
    /// Whether they were found by their file names alone, and not where the reference leads.
    bool by_name = false;

    /// Returns the first file whose content differs from the first one's, or null. Only the first call compares.
    [[nodiscard]] const SourceFile* rival(const SameContent& same_content) const;

private:
    mutable std::once_flag compared_;
    mutable const SourceFile* rival_ = nullptr;
};

/// Finds the files that art refers to, wherever in a tree they have ended up. Thread-safe.
///
/// Each search returns the equally good matches of its first step that has any.
class FileSearch {
public:
    /// Null if nothing was found.
    using Result = std::shared_ptr<const Candidates>;

    /// Searches by name also cover the listing of `shared`, which has the same root and serves many searches.
    explicit FileSearch(TreeSettings settings, std::shared_ptr<const FileSearch> shared = nullptr)
        : tree_(std::move(settings)), shared_(std::move(shared)) {}

    [[nodiscard]] const SourceTree& tree() const { return tree_; }
    /// The paths of all folders that are searched by name, each empty or with a closing slash.
    [[nodiscard]] std::vector<std::string> searched_folders() const;

    /// Looks for a reference from the folder of `holder`: first as written, then in another letter case and with either
    /// slash. The results are in byte order.
    [[nodiscard]] std::vector<SourceFile> find_at(std::string_view reference, const SourceFile& holder) const;

    /// Looks as `find_at` does, and then by the file name alone, in the nearest folder first.
    [[nodiscard]] Result find_file(std::string_view reference, const SourceFile& holder) const;

    /// As `find_file`, among images that kiln reads; then as a shortened (8.3) name; then with another extension.
    /// Each step tries all the references, which are ways of naming one image.
    [[nodiscard]] Result find_image(std::span<const std::string> references, const SourceFile& holder) const;

    /// Returns the model in whose folder the candidates were found, if that is plainly not a folder of `model` or of
    /// `holder`, and no reference names it. Else null.
    [[nodiscard]] const SourceFile* other_model(const Candidates& found, std::span<const std::string> references,
                                                const SourceFile& holder, const SourceFile& model) const;

private:
    /// In byte order.
    using Files = std::vector<const SourceFile*>;
    /// From a form of a name to the files that have it.
    using Index = std::unordered_map<std::string, Files>;
    /// The two stems are those of common images, and the last is that of any other image.
    enum class Form { FileName, ShortName, Stem, ShortStem, RareStem };

    /// Of the files of one name under one folder, those that are least deep.
    struct Shallowest {
        /// Whether they are in a texture path, and their depth. Lower is better.
        std::pair<bool, std::size_t> rank;
        /// By each ending of their folders' paths, in whole folders and folded: "", "oak/", "trees/oak/".
        std::map<std::string, std::shared_ptr<Candidates>, std::less<>> by_ending;
    };

    /// The models under one folder.
    struct Models {
        const SourceFile* first = nullptr;
        /// Their file names with and without the extension, folded.
        std::set<std::string, std::less<>> names;
        std::set<std::string, std::less<>> stems;
    };

    [[nodiscard]] const Index& index(Form form) const;
    [[nodiscard]] const Shallowest* shallowest(Form form, const std::string& key, std::string_view folder) const;
    [[nodiscard]] Result nearest(Form form, const std::string& key, std::string_view reference,
                                 const SourceFile& holder) const;
    [[nodiscard]] Result find_named(Form form, std::string_view reference, const SourceFile& holder) const;
    [[nodiscard]] const Models& models_under(const std::string& folder) const;
    [[nodiscard]] const SourceFile* owner_of(const SourceFile& file, std::span<const std::string> references,
                                             const SourceFile& holder, const SourceFile& model) const;

    SourceTree tree_;
    std::shared_ptr<const FileSearch> shared_;
    mutable OnceMap<Form, Index> indices_;
    mutable OnceMap<std::pair<const Files*, std::string>, Shallowest> shallowest_;
    mutable OnceMap<std::string, Models> models_;
};

} // namespace kiln::pipeline
