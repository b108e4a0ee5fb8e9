#include "files/file_search.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "files/source_kinds.hpp"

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

/// "a/b/", "b/" and "" for "a/b/".
std::vector<std::string_view> endings_of(std::string_view folder) {
    std::vector<std::string_view> endings = {folder};
    while (!folder.empty()) {
        folder.remove_prefix(std::min(folder.find('/'), folder.size() - 1) + 1);
        endings.push_back(folder);
    }
    return endings;
}

/// The longest path of folders that two names start with.
std::string_view common_folder(std::string_view left, std::string_view right) {
    const auto length = std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first - left.begin();
    return folder_of(left.substr(0, static_cast<std::size_t>(length)));
}

/// Whether one of the references has a folder of `path` in it, other than a common one such as `textures`.
bool names_a_folder_of(std::span<const std::string> references, std::string_view path) {
    for (const std::string_view ending : endings_of(folder_of(path))) {
        const std::string_view folder = ending.substr(0, ending.find('/'));
        for (const std::string& reference : references) {
            for (const std::string& spelling : spellings(reference)) {
                if (!folder.empty() && !is_texture_folder_name(folder) &&
                    fold("/" + spelling).find(fmt::format("/{}/", fold(folder))) != std::string::npos) {
                    return true;
                }
            }
        }
    }
    return false;
}

FileSearch::Result as_candidates(std::vector<SourceFile> files) {
    if (files.empty()) {
        return nullptr;
    }
    const auto candidates = std::make_shared<Candidates>();
    candidates->files = std::move(files);
    return candidates;
}

} // namespace

bool is_texture_folder_name(std::string_view name) {
    constexpr auto names = std::to_array<std::string_view>(
        {"tex", "map", "maps", "image", "images", "sourceimages", "material", "materials"});
    const std::string folded = fold(name);
    return std::find(names.begin(), names.end(), folded) != names.end() || folded.find("textur") != std::string::npos;
}

const SourceFile* Candidates::rival(const SameContent& same_content) const {
    std::call_once(compared_, [&] {
        const auto other = std::find_if(files.begin() + 1, files.end(),
                                        [&](const SourceFile& file) { return !same_content(files.front(), file); });
        rival_ = other == files.end() ? nullptr : &*other;
    });
    return rival_;
}

std::vector<std::string> FileSearch::searched_folders() const {
    std::vector<std::string> folders = shared_ ? shared_->searched_folders() : std::vector<std::string>();
    folders.insert(folders.end(), tree_.listing().folders.begin(), tree_.listing().folders.end());
    return folders;
}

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
            } else if (form == Form::Stem || form == Form::RareStem) {
                if (is_image_name(name) && is_common_image_name(name) == (form == Form::Stem)) {
                    add(std::string(stem_of(name)));
                }
            } else if (form == Form::ShortName ? is_image_name(name) : is_common_image_name(name)) {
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

const FileSearch::Shallowest* FileSearch::shallowest(Form form, const std::string& key, std::string_view folder) const {
    const Index& names = index(form);
    const auto found = names.find(key);
    if (found == names.end()) {
        return nullptr;
    }
    const Files& files = found->second;
    const auto first =
        std::partition_point(files.begin(), files.end(), [folder](const auto* one) { return one->name < folder; });
    const auto end =
        std::partition_point(first, files.end(), [folder](const auto* one) { return one->name.starts_with(folder); });
    if (first == end) {
        return nullptr;
    }
    return &shallowest_.get({&files, std::string(folder)}, [&] {
        const auto rank_of = [this](const SourceFile* file) {
            return std::pair(tree_.in_texture_path(file->name), depth_of(file->name));
        };
        Shallowest best{rank_of(*std::min_element(
            first, end, [&](const auto* left, const auto* right) { return rank_of(left) < rank_of(right); }))};
        for (const SourceFile* file : std::span(first, end)) {
            if (rank_of(file) != best.rank) {
                continue;
            }
            const std::string own_folder = fold(folder_of(file->name));
            for (const std::string_view ending : endings_of(own_folder)) {
                std::shared_ptr<Candidates>& candidates = best.by_ending[std::string(ending)];
                candidates = candidates ? candidates : std::make_shared<Candidates>();
                candidates->by_name = true;
                candidates->files.push_back(*file);
            }
        }
        return best;
    });
}

/// Of the files under the closest folder above `holder` that has any: those least deep, and of these, those whose
/// folders the reference names.
FileSearch::Result FileSearch::nearest(Form form, const std::string& key, std::string_view reference,
                                       const SourceFile& holder) const {
    for (std::string_view folder = folder_of(holder.name);; folder = folder_of(folder.substr(0, folder.size() - 1))) {
        const Shallowest* own = shallowest(form, key, folder);
        const Shallowest* shared = shared_ ? shared_->shallowest(form, key, folder) : nullptr;
        const Shallowest* best = own == nullptr || (shared != nullptr && shared->rank < own->rank) ? shared : own;
        if (best != nullptr) {
            const std::string named_folder = fold(folder_of(reference));
            for (const std::string_view ending : endings_of(named_folder)) {
                if (const auto found = best->by_ending.find(ending); found != best->by_ending.end()) {
                    return found->second;
                }
            }
        }
        if (folder.empty()) {
            return nullptr;
        }
    }
}

FileSearch::Result FileSearch::find_named(Form form, std::string_view reference, const SourceFile& holder) const {
    for (const std::string& path : spellings(reference)) {
        const std::string name = fold(file_name_of(path));
        const std::string_view stem = stem_of(name);
        const std::array<std::string, 5> keys = {name, without_dos_number(stem).append(name.substr(stem.size())),
                                                 std::string(stem), without_dos_number(stem), std::string(stem)};
        // Any name of eight letters could be a longer one cut, so only those that look it are taken for that.
        const bool shortened =
            stem.find('~') != std::string_view::npos || extension_of(holder.name) == "3ds" ||
            std::none_of(path.begin(), path.end(), [](char letter) { return letter >= 'a' && letter <= 'z'; }) ||
            stem == name;
        if (!shortened && (form == Form::ShortName || form == Form::ShortStem)) {
            continue;
        }
        if (Result found = nearest(form, keys[static_cast<std::size_t>(form)], path, holder)) {
            return found;
        }
    }
    return {};
}

std::vector<SourceFile> FileSearch::find_at(std::string_view reference, const SourceFile& holder) const {
    const Path folder = Path(holder.path).parent_path();
    // The shared tree has the same root, and reads each folder once for all searches.
    const SourceTree& tree = shared_ ? shared_->tree_ : tree_;
    for (const std::string& path : spellings(reference)) {
        if (std::optional<SourceFile> file = tree.file_at(folder / path)) {
            return {*std::move(file)};
        }
        if (std::vector<SourceFile> files = tree.files_like(folder, path); !files.empty()) {
            return files;
        }
    }
    return {};
}

FileSearch::Result FileSearch::find_file(std::string_view reference, const SourceFile& holder) const {
    const Result found = as_candidates(find_at(reference, holder));
    return found ? found : find_named(Form::FileName, reference, holder);
}

FileSearch::Result FileSearch::find_image(std::span<const std::string> references, const SourceFile& holder) const {
    // A PSD, or a kind of file that kiln does not read, is a last resort, so that a PNG saved beside it is taken.
    Result last_resort;
    constexpr std::array<std::optional<Form>, 6> steps = {std::nullopt, Form::FileName,  Form::ShortName,
                                                          Form::Stem,   Form::ShortStem, Form::RareStem};
    for (const std::optional<Form> form : steps) {
        if (form == Form::RareStem && last_resort && is_image_name(last_resort->files.front().name)) {
            break;
        }
        for (const std::string& reference : references) {
            Result found = form ? find_named(*form, reference, holder) : as_candidates(find_at(reference, holder));
            const std::string_view name = found ? std::string_view(found->files.front().name) : "";
            if (is_image_name(name) && !extension_of(name).starts_with("ps")) {
                return found;
            }
            last_resort = last_resort ? last_resort : found;
        }
    }
    return last_resort;
}

const FileSearch::Models& FileSearch::models_under(const std::string& folder) const {
    return models_.get(folder, [&] {
        const std::vector<SourceFile>& files = tree_.listing().files;
        Models models;
        for (auto file = std::partition_point(files.begin(), files.end(),
                                              [&folder](const SourceFile& one) { return one.name < folder; });
             file != files.end() && file->name.starts_with(folder); ++file) {
            if (is_model_name(file->name)) {
                models.first = models.first != nullptr ? models.first : &*file;
                models.names.insert(fold(file_name_of(file->name)));
                models.stems.insert(fold(stem_of(file->name)));
            }
        }
        return models;
    });
}

const SourceFile* FileSearch::owner_of(const SourceFile& file, std::span<const std::string> references,
                                       const SourceFile& holder, const SourceFile& model) const {
    const std::size_t fork =
        std::max(common_folder(file.name, holder.name).size(), common_folder(file.name, model.name).size());
    const std::size_t slash = file.name.find('/', fork);
    if (slash == std::string::npos || tree_.in_texture_path(file.name) ||
        names_a_folder_of(references, std::string_view(file.name).substr(fork))) {
        return nullptr;
    }
    // The folder at which the way to the file leaves the way to the model.
    const std::string branch = file.name.substr(0, slash + 1);
    const FileSearch& lister = shared_ && tree_.listed(file.name) == nullptr ? *shared_ : *this;
    const Models& models = lister.models_under(branch);
    const std::string stem = fold(stem_of(model.name));
    const bool is_named_for_format = is_model_name("." + file.name.substr(fork, slash - fork));
    const bool has_it_in_other_format = models.stems.contains(stem) &&
                                        !models.names.contains(fold(file_name_of(model.name))) &&
                                        (is_named_for_format || (stem != "model" && stem != "scene" && stem != "mesh"));
    if (models.first == nullptr || has_it_in_other_format) {
        return nullptr;
    }
    const SourceFile* neighbour = lister.models_under(std::string(folder_of(file.name))).first;
    return neighbour != nullptr ? neighbour : models.first;
}

const SourceFile* FileSearch::other_model(const Candidates& found, std::span<const std::string> references,
                                          const SourceFile& holder, const SourceFile& model) const {
    // A tie with a file that is nobody's is either harmless, or reported as ambiguous.
    constexpr std::size_t most_examined = 16;
    const auto examined = std::span(found.files).first(std::min(found.files.size(), most_examined));
    const auto is_owned = [&](const SourceFile& file) { return owner_of(file, references, holder, model) != nullptr; };
    return found.by_name && std::all_of(examined.begin(), examined.end(), is_owned)
               ? owner_of(found.files.front(), references, holder, model)
               : nullptr;
}

} // namespace kiln::pipeline
