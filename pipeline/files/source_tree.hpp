#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/once_map.hpp"
#include "base/path.hpp"
#include "kiln/hash.hpp"

namespace kiln::pipeline {

struct SourceFile {
    /// To open it by, and for messages.
    std::string path;
    /// Its place in the tree, in UTF-8 with '/'. The files of the Nth texture path are under `texture-path-N/`.
    std::string name;
};

struct TreeSettings {
    /// Nothing is opened outside this and the texture paths.
    Path root;
    /// The folders under the root, relative to it, in which files are listed and searched by name.
    std::vector<Path> searched = {""};
    std::vector<Path> texture_paths;
    /// Off, files in the texture paths can be opened by their paths, but are not listed.
    bool lists_texture_paths = true;
    /// For a folder that has a `.kiln` in it: the names under it of the files that a build wrote, which are no sources.
    std::function<std::vector<std::string>(const std::string& folder)> outputs_in;
    /// Whether a name in the tree is to be treated as if it were not there.
    std::function<bool(std::string_view)> excludes = [](std::string_view) { return false; };
};

/// The folders that source files may come from. It reads each once, when first needed. Thread-safe.
class SourceTree {
public:
    struct Listing {
        /// In byte order of their names. Hidden files and folders are left out, and links to folders not followed.
        std::vector<SourceFile> files;
        /// Their paths, each empty or with a closing slash.
        std::vector<std::string> folders;
        /// What is neither a file nor a folder of the tree: links that lead out of it, nowhere or to a folder; pipes
        /// and devices.
        std::vector<SourceFile> skipped;
        /// The names of the folders that hold nothing but hidden files, each with a closing slash.
        std::vector<std::string> empty_folders;
        /// The same of those whose content comes from elsewhere: Git submodules and mount points.
        std::vector<std::string> attached_folders;
        std::vector<std::pair<Path, std::error_code>> unreadable_folders;
        /// Of where the tree is and what files it has. While it stays, so does the answer to any search that leads into
        /// nothing hidden. Zero if a link to a folder, or an unreadable one, may hide more.
        Hash digest;
    };

    explicit SourceTree(TreeSettings settings);

    [[nodiscard]] const Listing& listing() const;

    /// The file of that name in the listing, or null.
    [[nodiscard]] const SourceFile* listed(std::string_view name) const;

    /// The plain file at `path`, if it is in the tree and so is what any links in its path lead to.
    [[nodiscard]] std::optional<SourceFile> file_at(const Path& path) const;

    /// The files at `relative` from `folder` when letter case is ignored, in byte order.
    [[nodiscard]] std::vector<SourceFile> files_like(const Path& folder, const Path& relative) const;

    /// Whether a name is that of a file in a texture path.
    [[nodiscard]] bool in_texture_path(std::string_view name) const;

private:
    struct Root {
        Path given;
        Path absolute;
        Path real;
        std::string prefix;
    };
    /// From folded names to the names on disk.
    using Folder = std::multimap<std::string, std::string>;

    /// Windows and macOS open a file by any letter case, which must not change what a texture is named.
    [[nodiscard]] bool has_exact_spelling(const Path& root, const Path& relative) const;
    [[nodiscard]] bool really_inside(const Path& path) const;
    [[nodiscard]] const Folder& folder_at(const Path& path) const;
    /// The folder's path and name are empty or end in a slash. Returns whether nothing in it may hide more files.
    /// `outputs` gathers the names of files that builds wrote.
    bool list_folder(const SourceFile& folder, std::unordered_set<std::string>& outputs, Listing& listing) const;
    [[nodiscard]] Listing list_all() const;

    TreeSettings settings_;
    std::vector<Root> roots_;
    mutable std::once_flag listed_;
    mutable Listing listing_;
    mutable OnceMap<Path, Folder> folders_;
};

[[nodiscard]] std::vector<std::string> names_of(const std::vector<SourceFile>& files);

} // namespace kiln::pipeline
