#include "files/source_tree.hpp"

#include <algorithm>

#include "base/hashing.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline {

namespace {

std::string with_slash(const Path& folder) {
    const Path normal = (folder / "").lexically_normal();
    // A normal path has no slash after a last `..`.
    return normal == "." || normal.empty() ? "" : (normal / "").string();
}

void sort_by_name(std::vector<SourceFile>& files) {
    std::sort(files.begin(), files.end(), [](const SourceFile& left, const SourceFile& right) {
        const int order = left.name.compare(right.name);
        return order != 0 ? order < 0 : left.path < right.path;
    });
}

} // namespace

SourceTree::SourceTree(TreeSettings settings) : settings_(std::move(settings)) {
    const auto add_root = [this](const Path& folder, std::string prefix) {
        roots_.push_back({folder, normal_path(folder), os::real_path(normal_path(folder)), std::move(prefix)});
    };
    add_root(settings_.root, "");
    for (const Path& folder : settings_.texture_paths) {
        add_root(folder, fmt::format("texture-path-{}/", roots_.size()));
    }
}

bool SourceTree::in_texture_path(std::string_view name) const {
    return std::any_of(roots_.begin() + 1, roots_.end(),
                       [name](const Root& root) { return name.starts_with(root.prefix); });
}

bool SourceTree::really_inside(const Path& path) const {
    std::error_code error;
    const Path real = os::real_path(path, error);
    return !error &&
           std::any_of(roots_.begin(), roots_.end(), [&](const Root& root) { return path_under(root.real, real); });
}

bool SourceTree::has_exact_spelling(const Path& root, const Path& relative) const {
    // Where letter case counts, no folder need be read.
    if (!os::ignores_case(root / relative)) {
        return true;
    }
    Path folder = root;
    return std::ranges::all_of(relative.names(), [&](const std::string& name) {
        const auto [first, end] = folder_at(std::exchange(folder, folder / name)).equal_range(fold(name));
        return std::any_of(first, end, [&name](const auto& entry) { return entry.second == name; });
    });
}

std::optional<SourceFile> SourceTree::file_at(const Path& path) const {
    const Path normal = normal_path(path);
    for (const Root& root : roots_) {
        const std::optional<Path> relative = path_under(root.absolute, normal);
        if (relative && os::is_file(normal) && really_inside(normal) && has_exact_spelling(root.absolute, *relative)) {
            SourceFile file{(root.given / *relative).lexically_normal().string(),
                            root.prefix + to_utf8(relative->string())};
            return settings_.excludes(file.name) ? std::nullopt : std::optional(std::move(file));
        }
    }
    return std::nullopt;
}

const SourceTree::Folder& SourceTree::folder_at(const Path& path) const {
    return folders_.get(path, [&] {
        Folder folder;
        if (really_inside(path)) {
            // A folder that cannot be read has no match; the listing reports it.
            std::error_code ignored;
            for (os::FolderEntry& entry : os::list_folder(path.string(), ignored)) {
                std::string folded = fold(entry.name);
                folder.emplace(std::move(folded), std::move(entry.name));
            }
        }
        return folder;
    });
}

std::vector<SourceFile> SourceTree::files_like(const Path& folder, const Path& relative) const {
    // Folders that differ only in case multiply the ways; real trees have one or two.
    constexpr std::size_t most_ways = 64;
    std::vector<Path> ways = {normal_path(folder)};
    for (const std::string& step : relative.lexically_normal().names()) {
        std::vector<Path> next;
        for (const Path& way : ways) {
            if (step == "..") {
                next.push_back(way.parent_path());
                continue;
            }
            const auto [first, end] = folder_at(way).equal_range(fold(step));
            std::for_each(first, end, [&](const auto& entry) { next.push_back(way / entry.second); });
        }
        std::sort(next.begin(), next.end());
        next.resize(std::min(next.size(), most_ways));
        ways = std::move(next);
    }
    std::vector<SourceFile> files;
    for (const Path& way : ways) {
        if (std::optional<SourceFile> file = file_at(way)) {
            files.push_back(*std::move(file));
        }
    }
    sort_by_name(files);
    return files;
}

bool SourceTree::list_folder(const SourceFile& folder, std::unordered_set<std::string>& outputs,
                             Listing& listing) const {
    std::error_code error;
    bool complete = true;
    listing.folders.push_back(folder.path);
    const std::string path = folder.path.empty() ? "." : folder.path;
    const std::vector<os::FolderEntry> entries = os::list_folder(path, error);
    const auto holds = [&entries](std::string_view name) {
        return std::any_of(entries.begin(), entries.end(), [name](const auto& entry) { return entry.name == name; });
    };
    // A placeholder such as .gitkeep is no content.
    if (!error && std::ranges::all_of(entries, [](const auto& entry) { return entry.name.starts_with('.'); })) {
        listing.empty_folders.push_back(folder.name);
    } else if (holds(".git") || os::is_mount_point(path)) {
        listing.attached_folders.push_back(folder.name);
    }
    if (settings_.outputs_in && holds(".kiln")) {
        for (const std::string& output : settings_.outputs_in(path)) {
            outputs.insert(folder.name + output);
        }
    }
    for (const os::FolderEntry& entry : entries) {
        SourceFile file{folder.path + entry.name, folder.name + to_utf8(entry.name)};
        if (entry.name.starts_with('.') || settings_.excludes(file.name) || outputs.contains(file.name)) {
            continue;
        }
        const bool link = entry.type == os::EntryType::Link;
        if (entry.type == os::EntryType::File || (link && really_inside(file.path) && os::stamp_of(file.path))) {
            listing.files.push_back(std::move(file));
        } else if (entry.type == os::EntryType::Folder) {
            complete = list_folder({file.path + "/", file.name + "/"}, outputs, listing) && complete;
        } else {
            listing.skipped.push_back(std::move(file));
            complete = complete && !link;
        }
    }
    if (error) {
        listing.unreadable_folders.emplace_back(folder.path, error);
    }
    return complete && !error;
}

SourceTree::Listing SourceTree::list_all() const {
    Listing listing;
    bool complete = true;
    std::string names;
    std::unordered_set<std::string> outputs;
    const auto list = [&](const SourceFile& folder) { complete = list_folder(folder, outputs, listing) && complete; };
    for (const Path& folder : settings_.searched) {
        list({with_slash(settings_.root / folder), to_utf8(with_slash(folder))});
    }
    for (const Root& root : roots_) {
        if (!root.prefix.empty() && settings_.lists_texture_paths) {
            list({with_slash(root.given), root.prefix});
        }
        names.append(root.absolute.string()).append(1, '\0');
    }
    sort_by_name(listing.files);
    sort_by_name(listing.skipped);
    std::sort(listing.empty_folders.begin(), listing.empty_folders.end());
    std::sort(listing.attached_folders.begin(), listing.attached_folders.end());
    std::sort(listing.unreadable_folders.begin(), listing.unreadable_folders.end());
    for (const SourceFile& file : listing.files) {
        names.append(file.name).append(1, '\0');
    }
    listing.digest = complete ? hash_text(names) : Hash();
    return listing;
}

const SourceTree::Listing& SourceTree::listing() const {
    std::call_once(listed_, [this] { listing_ = list_all(); });
    return listing_;
}

const SourceFile* SourceTree::listed(std::string_view name) const {
    const std::vector<SourceFile>& files = listing().files;
    const auto found =
        std::partition_point(files.begin(), files.end(), [name](const SourceFile& file) { return file.name < name; });
    return found != files.end() && found->name == name ? &*found : nullptr;
}

std::vector<std::string> names_of(const std::vector<SourceFile>& files) {
    std::vector<std::string> names(files.size());
    std::transform(files.begin(), files.end(), names.begin(), [](const SourceFile& file) { return file.name; });
    return names;
}

} // namespace kiln::pipeline
