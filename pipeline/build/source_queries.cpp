#include "build/source_queries.hpp"

#include <algorithm>
#include <set>

#include "base/cooked_names.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "cook/level/cook_level.hpp"
#include "files/source_kinds.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline {
namespace {

/// Whether a path may lead into a hidden folder or to a hidden file, which a tree's listing leaves out.
bool may_be_hidden(std::string_view path) {
    for (std::size_t start = 0; start < path.size();) {
        const std::size_t end = std::min(path.find_first_of("/\\: ", start), path.size());
        const std::string_view step = path.substr(start, end - start);
        if ((step.starts_with('.') && step != "." && step != "..") || step.find('%') != std::string_view::npos) {
            return true;
        }
        start = end + 1;
    }
    return false;
}

std::string describe_change(const Question& question, std::string_view answer) {
    if (is_search(question) && !question.arguments.empty()) {
        const auto names = decode<SearchAnswer>(answer).value_or(SearchAnswer()).names;
        return fmt::format("the search for '{}' now finds {}", question.arguments.front(),
                           names.empty() ? "nothing" : names.front() + (names.size() > 1 ? " and more" : ""));
    }
    if ((question.ask == Ask::FileRival || question.ask == Ask::ImageRival) && !question.arguments.empty()) {
        return fmt::format("one of the files that '{}' may be changed", question.arguments.front());
    }
    if (question.ask == Ask::SameContent && !question.arguments.empty()) {
        return fmt::format("{} or {} changed", question.file, question.arguments.front());
    }
    return question.ask == Ask::ImageSettings   ? "the settings of its embedded images changed"
           : question.ask == Ask::ClipFiles     ? "the files in lod_clips or retarget_to, or their settings, changed"
           : question.ask == Ask::ModelSettings ? fmt::format("the settings of {} changed", question.file)
           : question.ask == Ask::ImageFacts    ? fmt::format("the transparency or kind of {} changed", question.file)
                                                : question.file + " changed";
}

} // namespace

const SourceFile* SourceQueries::find(const std::string& name) const {
    if (name == source_.file.name) {
        return &source_.file;
    }
    const auto found = found_.find(name);
    return found != found_.end() ? &found->second : source_.search ? source_.search->tree().listed(name) : nullptr;
}

const SourceFile& SourceQueries::file(const std::string& name) const {
    const SourceFile* found = find(name);
    if (found == nullptr) {
        fail(Code::Internal, "{} is not in the source folder", name);
    }
    return *found;
}

FileSearch::Result SourceQueries::candidates_for(const Question& question) const {
    const SourceFile& holder = file(question.file);
    return question.ask == Ask::FindImage || question.ask == Ask::ImageRival
               ? source_.search->find_image(question.arguments, holder)
               : source_.search->find_file(question.arguments.empty() ? "" : question.arguments.front(), holder);
}

SearchAnswer SourceQueries::search(const Question& question) {
    const FileSearch& search = *source_.search;
    const SourceFile& holder = file(question.file);
    SearchAnswer answer;
    const auto take = [&](std::span<const SourceFile> files) {
        for (const SourceFile& found : files.first(std::min<std::size_t>(files.size(), 2))) {
            answer.names.push_back(found.name);
            found_.try_emplace(found.name, found);
        }
    };
    if (question.ask == Ask::FindAt) {
        take(search.find_at(question.arguments.empty() ? "" : question.arguments.front(), holder));
    } else if (const FileSearch::Result found = candidates_for(question)) {
        take(found->files);
        const SourceFile* other_model = search.other_model(*found, question.arguments, holder, source_.file);
        answer.other_model = other_model != nullptr ? other_model->name : "";
    }
    return answer;
}

/// An entry is the name of a set, or else a pattern from the source folder, or else a path from the model's folder.
/// With no kiln.toml it comes from the command line, and may also be a path from the working folder.
ClipFiles SourceQueries::clip_files(std::span<const std::string> entries) {
    ClipFiles answer;
    std::set<std::string> names;
    for (const std::string& entry : entries) {
        const auto set = std::ranges::find_if(config_.sets, [&](const SetRule& rule) {
            return rule.name == entry || cooked_name(rule.name, set_suffix) == entry;
        });
        const GlobIndex patterns(set != config_.sets.end() ? set->match : std::vector{Glob::for_paths(entry)});
        std::vector<SourceFile> files;
        std::ranges::copy_if(source_.search->tree().listing().files, std::back_inserter(files),
                             [&](const SourceFile& one) {
                                 return is_model_name(one.name) && !patterns.matching_items(one.name).empty();
                             });
        files = files.empty() ? source_.search->find_at(entry, source_.file) : files;
        if (files.empty() && config_.file.empty() && os::stamp_of(entry)) {
            files.push_back({entry, "./" + to_utf8(entry)});
        }
        if (files.empty()) {
            answer.unmatched.push_back(entry);
        }
        for (const SourceFile& found : files) {
            found_.try_emplace(found.name, found);
            if (found.name != source_.file.name && names.insert(found.name).second) {
                Settings settings = config_.settings_for(found.name);
                settings.import.drop_clips = false;
                settings.mesh = {};
                settings.texture = {};
                answer.files.push_back({found.name, std::move(settings)});
            }
        }
    }
    return answer;
}

std::string SourceQueries::rival(const Question& question) {
    const FileSearch::Result found = candidates_for(question);
    const SourceFile* rival =
        found
            ? found->rival([this](const SourceFile& one, const SourceFile& other) { return same_content(one, other); })
            : nullptr;
    return rival != nullptr ? rival->name : "";
}

bool SourceQueries::same_content(const SourceFile& one, const SourceFile& other) {
    try {
        return hashes_.of(one.path, settings_.limits).hash == hashes_.of(other.path, settings_.limits).hash;
    } catch (const Failure&) {
        // A file that cannot be read fails where it is needed.
        return false;
    }
}

bool SourceQueries::same_content(const Question& question) {
    const SourceFile* one = find(question.file);
    const SourceFile* other = question.arguments.empty() ? nullptr : find(question.arguments.front());
    return one != nullptr && other != nullptr && same_content(*one, *other);
}

std::string SourceQueries::answer(const Question& question) {
    switch (question.ask) {
        case Ask::FindAt:
        case Ask::FindFile:
        case Ask::FindImage:
            return encode(search(question));
        case Ask::FileRival:
        case Ask::ImageRival:
            return encode(rival(question));
        case Ask::Content:
            return encode(hashes_.of(file(question.file).path, settings_.limits).hash);
        case Ask::SameContent:
            return encode(same_content(question));
        case Ask::ImageFacts: {
            const ImageFacts facts = probe_({file(question.file)});
            return encode(ImageFacts{facts.traits, facts.fault, facts.damaged});
        }
        case Ask::ImageSettings:
            return encode(settings_.texture);
        case Ask::ClipFiles:
            return encode(clip_files(question.arguments));
        case Ask::ModelSettings:
            return encode(for_shadows(config_.settings_for(question.file)));
    }
    fail(Code::Internal, "a record holds an unknown question");
}

std::string SourceQueries::first_change(const Run& run, bool same_tree) {
    for (const Input& input : run.inputs) {
        try {
            if (same_tree && is_search(input.question)) {
                continue;
            }
            if (const std::string now = answer(input.question); now != input.answer) {
                return describe_change(input.question, now);
            }
        } catch (const Failure&) {
            return input.question.file + " cannot be read";
        }
    }
    const auto lost = std::find_if(run.textures.begin(), run.textures.end(),
                                   [this](const TextureRequest& request) { return find(request.image) == nullptr; });
    return lost == run.textures.end() ? "" : lost->image + " is gone";
}

Hash SourceQueries::tree_digest_for(const Run& run) const {
    bool searches = false;
    for (const Input& input : run.inputs) {
        const Question& question = input.question;
        if (is_search(question) && (may_be_hidden(question.file) ||
                                    std::any_of(question.arguments.begin(), question.arguments.end(), may_be_hidden))) {
            return {};
        }
        searches = searches || is_search(question);
    }
    return searches ? source_.search->tree().listing().digest : Hash();
}

} // namespace kiln::pipeline
