#pragma once

// What a build remembers of cooking, in the output folder and in a shared cache.

#include <string>
#include <tuple>
#include <vector>

#include "cook/level/linking.hpp"
#include "cook/model/model_job.hpp"
#include "kiln/hash.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline {

enum class ActionKind : std::uint8_t {
    Model,
    Texture,
    /// Finds an image's facts, and writes nothing. Models depend on those, so new pixels alone do not cook them again.
    Probe,
    /// Merges the clips of several files; it goes by the name that its rule gives it.
    Set,
    Copy,
    /// Six images as one texture; it too goes by its rule's name.
    Cube,
    Level,
};

/// "model", "texture" and so on, as reports have them.
[[nodiscard]] std::string_view to_string(ActionKind kind);

struct ActionId {
    /// Its name in the tree.
    std::string source;
    ActionKind kind = ActionKind::Model;
    /// For a texture.
    TextureUse use = TextureUse::Color;

    auto fields() { return std::tie(source, kind, use); }
    friend bool operator==(const ActionId&, const ActionId&) = default;
};

struct HashActionId {
    std::size_t operator()(const ActionId& id) const {
        return std::hash<std::string>()(id.source) + 8 * static_cast<std::size_t>(id.use) +
               static_cast<std::size_t>(id.kind);
    }
};

/// All that an action is known to depend on before it runs.
struct Key {
    Hash fingerprint;
    Hash source;
    Hash settings;
};

/// The calls of Sources, and a level's for the settings of a model.
enum class Ask : std::uint8_t {
    FindAt,
    FindFile,
    FindImage,
    Content,
    SameContent,
    ImageFacts,
    ImageSettings,
    ModelSettings,
    /// After a search that ended in a tie: which of the other files differs from the first.
    FileRival,
    ImageRival,
    /// Which files the arguments stand for, which are entries of `lod_clips` or `retarget_to`.
    ClipFiles,
};

struct Question {
    Ask ask = Ask::Content;
    /// The file that is asked about, or that holds the reference.
    std::string file;
    /// The references, or the other file.
    std::vector<std::string> arguments;

    auto fields() { return std::tie(ask, file, arguments); }
};

/// The answer to `Ask::ClipFiles`.
struct ClipFiles {
    struct File {
        std::string name;
        Settings settings;

        auto fields() { return std::tie(name, settings); }
    };
    std::vector<File> files;
    /// The entries that stand for none.
    std::vector<std::string> unmatched;

    auto fields() { return std::tie(files, unmatched); }
};

/// The answer to a search.
struct SearchAnswer {
    /// The file to use, and one more if there was a tie.
    std::vector<std::string> names;
    /// As `FoundFile::other_model`.
    std::string other_model;

    auto fields() { return std::tie(names, other_model); }
};

struct Input {
    Question question;
    /// Encoded. For a file's content it is the hash.
    std::string answer;

    auto fields() { return std::tie(question, answer); }
};

struct Output {
    std::string name;
    std::uint64_t size = 0;
    Hash hash;

    auto fields() { return std::tie(name, size, hash); }
};

/// One run of an action that succeeded. It stands for any later run with the same key in which its inputs still hold.
struct Run {
    /// What is referred to comes before what refers to it.
    std::vector<Output> outputs;
    std::vector<TextureRequest> textures;
    /// For a level.
    std::vector<Need> needs;
    /// In the order in which they were asked.
    std::vector<Input> inputs;
    /// As they are before the settings silence or promote any, and with names in the tree for their places.
    std::vector<Diagnostic> diagnostics;
    Measures measures;
    /// For a probe.
    ImageFacts facts;
    /// Those that it was within. They are no part of the key, so that raising one cooks nothing.
    Limits limits;
    /// As `SourceScene::matched_patterns`.
    std::vector<std::string> matched_patterns;

    auto fields() {
        return std::tie(outputs, textures, needs, inputs, diagnostics, measures, facts, limits, matched_patterns);
    }
};

/// A run whose outputs were put in the output folder.
struct Entry {
    ActionId id;
    Key key;
    Run run;
    /// The digest of a tree in which its searches gave their answers; zero if they have to be repeated.
    Hash tree;
    /// Of the location of a shared cache that has it, or zero.
    Hash cache;
    /// Of the outputs, as they last were while right.
    std::vector<os::Stamp> stamps;
    /// Whether the running build has found it to be what it wants. It is not stored.
    bool wanted = false;
};

/// Whether a run that was read from a file is one that the action could have had. Above all, its outputs then stay
/// inside the output folder, under the action's own name.
[[nodiscard]] bool is_possible(const Run& run, const ActionId& id);

/// Returns the suffix that the action's last output adds to the source's name. A model that has only clips has no file
/// with it.
[[nodiscard]] std::string_view main_suffix(const ActionId& id);

/// The name in the output folder of an image's texture.
[[nodiscard]] std::string texture_name(const std::string& image, TextureUse use, Arrangement arrangement);

} // namespace kiln::pipeline
