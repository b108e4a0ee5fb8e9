#include <algorithm>
#include <map>
#include <set>

#include "base/cooked_names.hpp"
#include "cli/console.hpp"
#include "commands.hpp"
#include "files/cooked_tree.hpp"
#include "kiln/mounts.hpp"
#include "os/filesystem.hpp"
#include "source_check.hpp"
#include "verify/references.hpp"

namespace kiln::tool {
namespace {

using pipeline::Code;

/// Checks each file once, however many models refer to it.
class Verifier {
public:
    void verify_all(const pipeline::CookedTree& tree, const std::string& argument) {
        const Pack* pack = tree.pack();
        has_base_ = has_base_ || (pack != nullptr && !pack->is_patch());
        if (pack != nullptr) {
            require(packs_.add(pack->path()));
            if (pack->is_patch() && !tree.is_single() && !patched_.insert(pack->base_id()).second) {
                pipeline::fail(Code::CookedFile, "its base is patched already; make it with --base for that patch too");
            }
        }
        for (const std::string& name : tree.names()) {
            if (const std::optional<FileKind> kind = pipeline::kind_by_name(name);
                kind || pack != nullptr || tree.is_single()) {
                verify(tree, name, kind);
            }
        }
        if (pack == nullptr && !tree.is_single() &&
            std::none_of(tree.names().begin(), tree.names().end(), pipeline::kind_by_name)) {
            throw pipeline::Failure(Code::CookedFile,
                                    "the folder holds no cooked file; give the output of 'kiln build'", {argument});
        }
    }

    [[nodiscard]] std::size_t files() const { return results_.size(); }
    [[nodiscard]] std::size_t failures() const { return failures_; }

private:
    bool verify(const pipeline::CookedTree& tree, const std::string& name, std::optional<FileKind> kind) {
        const Result<Blob> file = open(tree, name);
        const std::string shown = pipeline::Path(file ? file->name() : file.error().file).lexically_normal().string();
        const auto [entry, is_new] = results_.try_emplace({shown, kind});
        if (is_new) {
            entry->second = report_failure(shown, [&] { check(tree, name, require(file), kind); });
            failures_ += entry->second ? 0 : 1;
        }
        return entry->second;
    }

    /// A patch lies over the packs that were named before it.
    [[nodiscard]] Result<Blob> open(const pipeline::CookedTree& tree, const std::string& name) const {
        const bool is_patch = tree.pack() != nullptr && tree.pack()->is_patch();
        return is_patch ? packs_.open(name).map([](const MountedFile& file) { return file.blob; }) : tree.open(name);
    }

    void check(const pipeline::CookedTree& tree, const std::string& name, const Blob& file,
               std::optional<FileKind> kind) {
        // Reading any other file from a pack has checked it.
        if (!kind && tree.pack() != nullptr) {
            return;
        }
        const bool lacks_base = tree.pack() != nullptr && tree.pack()->is_patch() && !has_base_;
        std::string broken;
        for (const pipeline::Reference& reference :
             pipeline::check_cooked(file, kind ? *kind : require(identify(file)).kind)) {
            const std::string target = resolve_reference(name, reference.path);
            const Result<Blob> other = open(tree, target);
            if (!other && lacks_base && other.error().code == ErrorCode::NotFound) {
                continue;
            }
            if (verify(tree, target, reference.kind)) {
                reference.check(require(other));
            } else if (broken.empty()) {
                broken = reference.path;
            }
        }
        if (!broken.empty()) {
            pipeline::fail(Code::CookedFile, "it refers to {}, which is missing or damaged; build it again", broken);
        }
    }

    Mounts packs_;
    bool has_base_ = false;
    std::set<std::uint64_t> patched_;
    std::map<std::pair<std::string, std::optional<FileKind>>, bool> results_;
    std::size_t failures_ = 0;
};

} // namespace

Status run_verify(const std::vector<std::string>& paths, const std::string& source, const CookOptions& options) {
    if (!source.empty() && (paths.size() != 1 || !pipeline::os::is_folder(source))) {
        print_wrong_call("--source takes the source folder of one build: kiln verify OUT --source SRC");
        return Status::WrongCall;
    }
    if (source.empty()) {
        options.warn_of_unused_settings("there is no --source to read again");
    }
    Verifier verifier;
    bool sound = true;
    for (const std::string& path : paths) {
        sound = report_failure(path,
                               [&] {
                                   const pipeline::CookedTree tree(path);
                                   verifier.verify_all(tree, path);
                                   sound = (source.empty() || check_against_source(tree, path, source, options.plan)) &&
                                           sound;
                               }) &&
                sound;
    }
    fmt::print("Checked {}: {} failed.\n", counted(verifier.files(), "file"), verifier.failures());
    return sound && verifier.failures() == 0 ? Status::Success : Status::Failed;
}

} // namespace kiln::tool
