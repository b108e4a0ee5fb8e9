#include <algorithm>
#include <map>

#include "base/files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "cooked_tree.hpp"
#include "kiln/animation_set.hpp"
#include "kiln/model.hpp"
#include "kiln/texture.hpp"

namespace kiln::tool {
namespace {

namespace fs = std::filesystem;
using pipeline::Code;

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
        const auto verify_all = [&] {
            const CookedTree tree(path.string());
            if (tree.names().empty()) {
                pipeline::fail(Code::CookedFile, "the folder holds no cooked file; give the output of 'kiln build'");
            }
            for (const std::string& name : tree.names()) {
                verifier.verify(tree.is_single() ? path : path / name, pipeline::kind_by_name(name));
            }
        };
        all_listed = report_failure(path.string(), verify_all) && all_listed;
    }
    fmt::print("Checked {}: {} failed.\n", counted(verifier.files(), "file"), verifier.failures());
    return all_listed && verifier.failures() == 0 ? Status::Success : Status::Failed;
}

} // namespace kiln::tool
