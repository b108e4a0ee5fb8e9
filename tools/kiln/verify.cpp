#include <algorithm>
#include <map>

#include "base/files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "kiln/animation_set.hpp"
#include "kiln/model.hpp"
#include "kiln/texture.hpp"

namespace kiln::tool {
namespace {

namespace fs = std::filesystem;
using pipeline::Code;

std::optional<FileKind> kind_by_name(const fs::path& path) {
    const std::map<std::string, FileKind> kinds = {{"kmodel", FileKind::Model},
                                                   {"kmesh", FileKind::Mesh},
                                                   {"kanim", FileKind::AnimationSet},
                                                   {"ktex", FileKind::Texture}};
    const auto found = kinds.find(pipeline::extension_of(path.string()));
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

std::vector<fs::path> cooked_files_in(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error); !error && entry != fs::end(entry);
         entry.increment(error)) {
        if (entry->path().filename() == ".kiln") {
            entry.disable_recursion_pending();
        } else if (std::error_code ignored; kind_by_name(entry->path()) && !entry->is_directory(ignored)) {
            files.push_back(entry->path());
        }
    }
    if (error) {
        pipeline::fail(Code::FileUnreadable, "cannot read all of the folder: {}", error.message());
    }
    if (files.empty()) {
        pipeline::fail(Code::CookedFile, "the folder holds no cooked file; give the output of 'kiln build'");
    }
    std::sort(files.begin(), files.end());
    return files;
}

/// Checks each file once, however many models refer to it.
class Verifier {
public:
    bool verify(const fs::path& path, std::optional<FileKind> kind) {
        const auto [entry, is_new] = results_.try_emplace({path.lexically_normal(), kind});
        if (is_new) {
            entry->second = report_failure(path.string(), [&] { check(path.lexically_normal().string(), kind); });
            failures_ += entry->second ? 0 : 1;
        }
        return entry->second;
    }

    [[nodiscard]] std::size_t files() const { return results_.size(); }
    [[nodiscard]] std::size_t failures() const { return failures_; }

private:
    void check(const std::string& path, std::optional<FileKind> expected) {
        const Blob file = require(Blob::from_file(path));
        switch (expected ? *expected : require(identify(file)).kind) {
            case FileKind::Model:
                check_references(require(Model::open(file)));
                break;
            case FileKind::Mesh:
                require(Mesh::open(file));
                break;
            case FileKind::AnimationSet:
                require(AnimationSet::open(file));
                break;
            case FileKind::Texture:
                require(Texture::open(file));
                break;
        }
    }

    void check_references(const Model& model) {
        std::string broken;
        const auto follow = [&](std::string_view reference, FileKind kind) {
            const bool sound = verify(resolve_reference(model.file().name(), reference), kind);
            broken = sound || !broken.empty() ? broken : reference;
            return sound;
        };
        for (std::size_t mesh = 0; mesh < model.mesh_count(); ++mesh) {
            if (follow(model.mesh(mesh).path, FileKind::Mesh)) {
                require(open_mesh(model, mesh, Trust::Trusted));
            }
        }
        for (std::size_t material = 0; material < model.material_count(); ++material) {
            for (const std::optional<MaterialTexture>& texture : model.material(material).textures) {
                if (texture) {
                    follow(texture->path, FileKind::Texture);
                }
            }
        }
        if (!broken.empty()) {
            pipeline::fail(Code::CookedFile, "it refers to {}, which is missing or damaged; build it again", broken);
        }
    }

    std::map<std::pair<fs::path, std::optional<FileKind>>, bool> results_;
    std::size_t failures_ = 0;
};

} // namespace

Status run_verify(const std::vector<fs::path>& paths) {
    Verifier verifier;
    bool all_listed = true;
    for (const fs::path& path : paths) {
        std::vector<fs::path> files = {path};
        if (std::error_code ignored; fs::is_directory(path, ignored)) {
            files.clear();
            all_listed = report_failure(path.string(), [&] { files = cooked_files_in(path); }) && all_listed;
        }
        for (const fs::path& file : files) {
            verifier.verify(file, kind_by_name(file));
        }
    }
    fmt::print("Checked {}: {} failed.\n", counted(verifier.files(), "file"), verifier.failures());
    return all_listed && verifier.failures() == 0 ? Status::Success : Status::Failed;
}

} // namespace kiln::tool
