#include "import/source_tree.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace kiln::pipeline {

namespace fs = std::filesystem;

namespace {

template <class Visit>
std::error_code each_entry(const fs::path& folder, Visit visit) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        visit(*entry);
    }
    return error;
}

void sort_by_name(std::vector<SourceFile>& files) {
    std::sort(files.begin(), files.end(), [](const SourceFile& left, const SourceFile& right) {
        return std::tie(left.name, left.path) < std::tie(right.name, right.path);
    });
}

} // namespace

fs::path normal_path(const fs::path& path) {
    const fs::path normal = fs::absolute(path.empty() ? "." : path).lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

std::optional<fs::path> path_under(const fs::path& folder, const fs::path& path) {
    const fs::path relative = path.lexically_relative(folder);
    return relative.empty() || *relative.begin() == ".." ? std::nullopt : std::optional(relative);
}

SourceTree::SourceTree(TreeSettings settings) : settings_(std::move(settings)) {
    const auto add_root = [this](const fs::path& folder, std::string prefix) {
        std::error_code ignored;
        roots_.push_back({folder, normal_path(folder), fs::canonical(normal_path(folder), ignored), std::move(prefix)});
    };
    add_root(settings_.root, "");
    for (const fs::path& folder : settings_.texture_paths) {
        add_root(folder, fmt::format("texture-path-{}/", roots_.size()));
    }
}

bool SourceTree::in_texture_path(std::string_view name) const {
    return std::any_of(roots_.begin() + 1, roots_.end(),
                       [name](const Root& root) { return name.starts_with(root.prefix); });
}

bool SourceTree::really_inside(const fs::path& path) const {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    return !error &&
           std::any_of(roots_.begin(), roots_.end(), [&](const Root& root) { return path_under(root.real, real); });
}

std::optional<SourceFile> SourceTree::file_at(const fs::path& path) const {
    const fs::path normal = normal_path(path);
    for (const Root& root : roots_) {
        const std::optional<fs::path> relative = path_under(root.absolute, normal);
        std::error_code ignored;
        if (relative && fs::is_regular_file(normal, ignored) && really_inside(normal)) {
            SourceFile file{(root.given / *relative).lexically_normal(),
                            root.prefix + to_utf8(relative->generic_string())};
            return settings_.excludes(file.name) ? std::nullopt : std::optional(std::move(file));
        }
    }
    return std::nullopt;
}

const SourceTree::Folder& SourceTree::folder_at(const fs::path& path) const {
    return folders_.get(path, [&] {
        Folder folder;
        if (really_inside(path)) {
            // A folder that cannot be read has no match; the listing reports it.
            std::ignore = each_entry(path, [&](const fs::directory_entry& entry) {
                const std::string name = entry.path().filename().string();
                folder.emplace(fold(name), name);
            });
        }
        return folder;
    });
}

std::vector<SourceFile> SourceTree::files_like(const fs::path& folder, const fs::path& relative) const {
    // Folders that differ only in case multiply the ways; real trees have one or two.
    constexpr std::size_t most_ways = 64;
    std::vector<fs::path> ways = {normal_path(folder)};
    for (const fs::path& step : relative.lexically_normal()) {
        std::vector<fs::path> next;
        for (const fs::path& way : ways) {
            if (step == "..") {
                next.push_back(way.parent_path());
                continue;
            }
            const auto [first, end] = folder_at(way).equal_range(fold(step.string()));
            std::for_each(first, end, [&](const auto& entry) { next.push_back(way / entry.second); });
        }
        std::sort(next.begin(), next.end());
        next.resize(std::min(next.size(), most_ways));
        ways = std::move(next);
    }
    std::vector<SourceFile> files;
    for (const fs::path& way : ways) {
        if (std::optional<SourceFile> file = file_at(way)) {
            files.push_back(*std::move(file));
        }
    }
    sort_by_name(files);
    return files;
}

void SourceTree::list_folder(const Root& root, const fs::path& relative, Listing& listing) const {
    const std::error_code error = each_entry(root.absolute / relative, [&](const fs::directory_entry& entry) {
        const fs::path inner = relative / entry.path().filename();
        SourceFile file{(root.given / inner).lexically_normal(), root.prefix + to_utf8(inner.generic_string())};
        if (inner.filename().string().starts_with('.') || settings_.excludes(file.name)) {
            return;
        }
        std::error_code ignored;
        const bool link = entry.is_symlink(ignored);
        if (link && !really_inside(entry.path())) {
            listing.stray_links.push_back(std::move(file));
        } else if (entry.is_regular_file(ignored)) {
            listing.files.push_back(std::move(file));
        } else if (!link && entry.is_directory(ignored)) {
            list_folder(root, inner, listing);
        }
    });
    if (error) {
        listing.unreadable_folders.emplace_back(root.given / relative, error);
    }
}

const SourceTree::Listing& SourceTree::listing() const {
    return listing_.get(true, [this] {
        Listing listing;
        for (const fs::path& folder : settings_.searched) {
            list_folder(roots_.front(), folder, listing);
        }
        for (auto root = roots_.begin() + 1; root != roots_.end(); ++root) {
            list_folder(*root, "", listing);
        }
        sort_by_name(listing.files);
        sort_by_name(listing.stray_links);
        std::sort(listing.unreadable_folders.begin(), listing.unreadable_folders.end());
        return listing;
    });
}

} // namespace kiln::pipeline
