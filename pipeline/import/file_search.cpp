#include "import/file_search.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "import/images/image.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::size_t dos_stem_length = 8;
constexpr std::size_t dos_extension_length = 3;
/// What DOS keeps of a stem before it adds `~1`.
constexpr std::size_t dos_prefix_length = 6;

std::string percent_decoded(std::string_view text) {
    const auto digit = [text](std::size_t at) {
        constexpr std::string_view digits = "0123456789abcdef0123456789ABCDEF";
        const std::size_t found = at < text.size() ? digits.find(text[at]) : std::string_view::npos;
        return found == std::string_view::npos ? -1 : static_cast<int>(found % 16);
    };
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool escape = text[at] == '%' && digit(at + 1) >= 0 && digit(at + 2) >= 0;
        result += escape ? static_cast<char>(digit(at + 1) * 16 + digit(at + 2)) : text[at];
        at += escape ? 2 : 0;
    }
    return result;
}

/// The reference with forward slashes, and again as a URI's path if it may be one.
std::vector<std::string> spellings(std::string_view reference) {
    std::string path(trim(reference));
    std::replace(path.begin(), path.end(), '\\', '/');
    path.erase(0, path.starts_with("file://") ? std::string_view("file://").size() : 0);
    // Blender starts a path from its own file with two slashes, and `C:name` is on a drive's current folder.
    path.erase(0, path.starts_with("//") || (path.size() > 2 && path[1] == ':' && path[2] != '/') ? 2 : 0);
    std::string decoded = percent_decoded(path);
    std::vector<std::string> result = {path};
    if (decoded != path) {
        result.push_back(std::move(decoded));
    }
    std::erase_if(result, [](const std::string& one) { return one.empty() || one.find('\0') != std::string::npos; });
    return result;
}

/// The ways in which exporters shorten a folded stem: cut at eight letters, or as DOS does, with the number left off.
std::vector<std::string> short_stems(std::string stem) {
    std::vector<std::string> forms = {stem.substr(0, dos_stem_length)};
    std::erase_if(stem, [](char letter) { return letter == ' ' || letter == '.'; });
    forms.push_back(stem.substr(0, dos_prefix_length) + "~");
    return forms;
}

std::string without_dos_number(std::string_view stem) {
    const std::size_t end = stem.find_last_not_of("0123456789") + 1;
    return std::string(end > 0 && stem[end - 1] == '~' ? stem.substr(0, end) : stem);
}

std::size_t depth_of(std::string_view name) {
    return static_cast<std::size_t>(std::count(name.begin(), name.end(), '/'));
}

/// How many folders above the file the two paths have in common.
std::size_t shared_folders(std::string_view left, std::string_view right) {
    const std::string a = "/" + fold(folder_of(left));
    const std::string b = "/" + fold(folder_of(right));
    return static_cast<std::size_t>(
        std::count(a.rbegin(), std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first, '/'));
}

/// Of the files under the closest folder above `holder` that has any: those least deep, and of these, those whose
/// folders the reference names.
std::vector<SourceFile> nearest_files(const std::vector<const SourceFile*>& files, std::string_view reference,
                                      const SourceFile& holder, const SourceTree& tree) {
    for (std::string_view folder = folder_of(holder.name);; folder = folder_of(folder.substr(0, folder.size() - 1))) {
        std::vector<SourceFile> best;
        std::tuple<bool, std::size_t, std::ptrdiff_t> best_rank;
        auto file =
            std::partition_point(files.begin(), files.end(), [&](const auto* one) { return one->name < folder; });
        for (; file != files.end() && (*file)->name.starts_with(folder); ++file) {
            const std::string& name = (*file)->name;
            const std::tuple rank(tree.in_texture_path(name), depth_of(name),
                                  -static_cast<std::ptrdiff_t>(shared_folders(name, reference)));
            if (best.empty() || rank < best_rank) {
                best.clear();
                best_rank = rank;
            }
            if (rank == best_rank) {
                best.push_back(**file);
            }
        }
        if (!best.empty() || folder.empty()) {
            return best;
        }
    }
}

} // namespace

const FileSearch::Index& FileSearch::index(Form form) const {
    return indices_.get(form, [&] {
        Index index;
        for (const SourceFile& file : tree_.listing().files) {
            const std::string name = fold(file_name_of(file.name));
            const auto add = [&](const std::string& key) {
                if (std::vector<const SourceFile*>& files = index[key]; files.empty() || files.back() != &file) {
                    files.push_back(&file);
                }
            };
            if (form == Form::FileName) {
                add(name);
            } else if (is_image_name(name) && form == Form::Stem) {
                add(std::string(stem_of(name)));
            } else if (is_image_name(name)) {
                const std::string extension = extension_of(name).substr(0, dos_extension_length);
                for (const std::string& stem : short_stems(std::string(stem_of(name)))) {
                    add(form == Form::ShortName ? fmt::format("{}.{}", stem, extension) : stem);
                    // Some cut the name where it is, extension and all.
                    add(name.substr(0, dos_stem_length + 1 + dos_extension_length));
                }
            }
        }
        return index;
    });
}

std::vector<SourceFile> FileSearch::find_named(Form form, std::string_view reference, const SourceFile& holder) const {
    for (const std::string& path : spellings(reference)) {
        const std::string name = fold(file_name_of(path));
        const std::string_view stem = stem_of(name);
        const std::array<std::string, 4> keys = {name, without_dos_number(stem).append(name.substr(stem.size())),
                                                 std::string(stem), without_dos_number(stem)};
        // Any name of eight letters could be a longer one cut, so only those that look it are taken for that.
        const bool shortened =
            stem.find('~') != std::string_view::npos || extension_of(holder.name) == "3ds" ||
            std::none_of(path.begin(), path.end(), [](char letter) { return letter >= 'a' && letter <= 'z'; }) ||
            stem == name;
        if (!shortened && (form == Form::ShortName || form == Form::ShortStem)) {
            continue;
        }
        const Index& files = index(form);
        if (const auto found = files.find(keys[static_cast<std::size_t>(form)]); found != files.end()) {
            return nearest_files(found->second, path, holder, tree_);
        }
    }
    return {};
}

std::vector<SourceFile> FileSearch::find_at(std::string_view reference, const SourceFile& holder) const {
    const std::filesystem::path folder = std::filesystem::path(holder.path).parent_path();
    for (const std::string& path : spellings(reference)) {
        if (std::optional<SourceFile> file = tree_.file_at(folder / path)) {
            return {*std::move(file)};
        }
        if (std::vector<SourceFile> files = tree_.files_like(folder, path); !files.empty()) {
            return files;
        }
    }
    return {};
}

std::vector<SourceFile> FileSearch::find_file(std::string_view reference, const SourceFile& holder) const {
    std::vector<SourceFile> files = find_at(reference, holder);
    return files.empty() ? find_named(Form::FileName, reference, holder) : files;
}

std::vector<SourceFile> FileSearch::find_image(std::span<const std::string> references,
                                               const SourceFile& holder) const {
    // A file of a kind that kiln does not read is the last resort, so that a PNG saved beside a PSD is taken.
    std::vector<SourceFile> unreadable;
    constexpr std::array<std::optional<Form>, 5> steps = {std::nullopt, Form::FileName, Form::ShortName, Form::Stem,
                                                          Form::ShortStem};
    for (const std::optional<Form> form : steps) {
        for (const std::string& reference : references) {
            std::vector<SourceFile> files = form ? find_named(*form, reference, holder) : find_at(reference, holder);
            if (!files.empty() && is_image_name(files.front().name)) {
                return files;
            }
            if (unreadable.empty()) {
                unreadable = std::move(files);
            }
        }
    }
    return unreadable;
}

} // namespace kiln::pipeline
