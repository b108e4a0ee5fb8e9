#include "build/run.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cook/model/cook_model.hpp"
#include "import/import.hpp"

namespace kiln::pipeline {
namespace {

struct StagedOutput {
    std::string name;
    std::size_t size = 0;
    StagedFile file;
};

/// The cooking of one source. Its outputs wait beside their places until all that they refer to is there.
struct Action {
    Diagnostics diagnostics;
    std::vector<StagedOutput> outputs;
    std::vector<TextureRequest> textures;
    bool finished = false;
    /// How many of the diagnostics the observer has heard.
    std::size_t reported = 0;
};

class Build {
public:
    Build(const Plan& plan, std::filesystem::path output, const Observer& observer)
        : plan_(plan), output_(std::move(output)), observer_(observer), images_(*plan.config) {}

    Summary run() && {
        std::for_each(plan_.diagnostics.begin(), plan_.diagnostics.end(),
                      [this](const Diagnostic& one) { report(one); });
        for (const ModelSource& model : plan_.models) {
            models_.push_back(action_for(model.file));
        }
        run_all(models_, [this](std::size_t index) { cook_source_model(plan_.models[index], models_[index]); });
        gather_requests();
        run_all(textures_, [this](std::size_t index) { cook_source_image(requests_[index], textures_[index]); });
        std::for_each(textures_.begin(), textures_.end(), [this](Action& texture) { commit(texture); });
        for (Action& model : models_) {
            require_textures(model);
            commit(model);
        }
        return summary_;
    }

private:
    /// Who has a name in the output folder.
    struct Claim {
        std::filesystem::path source;
        std::string name;
        /// Into the textures' actions, if the claim is for an image file.
        std::optional<std::size_t> texture;
    };

    [[nodiscard]] Action action_for(const SourceFile& file) const {
        return {Diagnostics(file.path.string(), plan_.config->settings_for(file.name).severities)};
    }

    [[nodiscard]] std::string name_of(const TextureRequest& request) const {
        return output_base(request.image, plan_.placement).append(texture_suffix(request.use));
    }

    void run_all(std::vector<Action>& actions, const std::function<void(std::size_t)>& cook) {
        std::mutex mutex;
        std::size_t first_unreported = 0;
        parallel_for(actions.size(), [&](std::size_t index) {
            Action& action = actions[index];
            if (!action.diagnostics.guard([&] { cook(index); })) {
                action.outputs.clear();
            }
            const std::scoped_lock lock(mutex);
            action.finished = true;
            for (; first_unreported < actions.size() && actions[first_unreported].finished; ++first_unreported) {
                report_news(actions[first_unreported]);
            }
            observer_.progress(++done_, models_.size() + textures_.size(), action.diagnostics.file());
        });
    }

    void stage(const std::string& name, const Bytes& bytes, Action& action) const {
        action.outputs.push_back({name, bytes.size(), StagedFile(output_ / name, bytes)});
    }

    void cook_source_model(const ModelSource& source, Action& action) const {
        const Settings settings = plan_.config->settings_for(source.file.name);
        SourceScene scene =
            import_scene(read_source(source.file.path, settings.limits).bytes(),
                         {source.file, *source.search, settings.import, settings.limits, action.diagnostics});
        CookedModel cooked = cook_model(
            std::move(scene), {source.file, settings, plan_.placement, *source.search, images_, action.diagnostics});
        action.textures = std::move(cooked.textures);
        for (std::size_t index = 0; index < cooked.files.size() && !action.diagnostics.failed(); ++index) {
            stage(cooked.files[index].name, cooked.files[index].bytes, action);
        }
    }

    void cook_source_image(const TextureRequest& request, Action& action) const {
        if (action.diagnostics.failed()) {
            return;
        }
        const Settings settings = plan_.config->settings_for(request.image.name);
        Image image = read_image(read_source(request.image.path, settings.limits).bytes(), settings.limits);
        stage(name_of(request), cook_texture(std::move(image), request.use, settings.texture, settings.limits), action);
    }

    /// A flat folder must also survive being copied to where letter case is ignored.
    [[nodiscard]] std::string key_of(const std::string& name) const {
        return plan_.placement == Placement::Flat ? fold(name) : name;
    }

    [[noreturn]] void fail_collision(const Claim& first, const std::filesystem::path& second) const {
        fail(Code::NameCollision, "{} and {} would both be written as {}; rename one{}", to_utf8(first.source.string()),
             to_utf8(second.string()), first.name,
             plan_.placement == Placement::Flat ? ", or keep their folders apart with 'kiln build'" : "");
    }

    /// Copies of one image in several folders may share a name.
    void check_name(const TextureRequest& request, const std::map<std::string, Claim>& claims) const {
        const auto claim = claims.find(key_of(name_of(request)));
        if (claim == claims.end() || claim->second.source == request.image.path) {
            return;
        }
        const SourceFile other{claim->second.source, request.image.name};
        if (!is_image_name(other.path.string()) || claim->second.name != name_of(request) ||
            images_.facts(other).hash != images_.facts(request.image).hash) {
            fail_collision(claim->second, request.image.path);
        }
    }

    void add_request(const TextureRequest& request) {
        const std::string name = name_of(request);
        if (claims_.try_emplace(key_of(name), Claim{request.image.path, name, textures_.size()}).second) {
            requests_.push_back(request);
            textures_.push_back(action_for(request.image));
        }
    }

    /// All of a model's names are checked before any is taken, so a model that fails here asks for nothing.
    void claim_names(const ModelSource& source, const Action& model) {
        std::map<std::string, Claim> own;
        for (const StagedOutput& output : model.outputs) {
            if (const auto claim = claims_.find(key_of(output.name)); claim != claims_.end()) {
                fail_collision(claim->second, source.file.path);
            }
            own.try_emplace(key_of(output.name), Claim{source.file.path, output.name});
        }
        for (const TextureRequest& request : model.textures) {
            check_name(request, claims_);
            check_name(request, own);
            own.try_emplace(key_of(name_of(request)), Claim{request.image.path, name_of(request)});
        }
        std::for_each(model.textures.begin(), model.textures.end(),
                      [this](const TextureRequest& request) { add_request(request); });
        claims_.merge(own);
    }

    /// In the plan's order, so that who loses a name does not depend on timing.
    void gather_requests() {
        for (std::size_t index = 0; index < models_.size(); ++index) {
            if (Action& model = models_[index]; !model.diagnostics.failed()) {
                model.diagnostics.guard([&] { claim_names(plan_.models[index], model); });
            }
        }
        for (const TextureRequest& request : plan_.images) {
            Action refused = action_for(request.image);
            if (refused.diagnostics.guard([&] { check_name(request, claims_); })) {
                add_request(request);
            } else {
                requests_.push_back(request);
                textures_.push_back(std::move(refused));
            }
        }
    }

    void require_textures(Action& model) const {
        for (const TextureRequest& request : model.textures) {
            if (!model.diagnostics.failed() && request.referred_to &&
                textures_[*claims_.at(key_of(name_of(request))).texture].diagnostics.failed()) {
                model.diagnostics.error(Code::WriteFailed, fmt::format("its texture {} failed; mend that first",
                                                                       request.image.path.string()));
            }
        }
    }

    void commit(Action& action) {
        if (!action.diagnostics.failed()) {
            action.diagnostics.guard([&] {
                for (StagedOutput& output : action.outputs) {
                    output.file.commit();
                    count(output);
                }
            });
        }
        action.outputs.clear();
        summary_.failed += action.diagnostics.failed() ? 1 : 0;
        report_news(action);
    }

    void count(const StagedOutput& output) {
        summary_.bytes += output.size;
        summary_.models += output.name.ends_with(".kmodel") ? 1 : 0;
        summary_.sets += output.name.ends_with(".kanim") ? 1 : 0;
        summary_.meshes += output.name.ends_with(".kmesh") ? 1 : 0;
        summary_.textures += output.name.ends_with(".ktex") ? 1 : 0;
    }

    void report_news(Action& action) {
        for (; action.reported < action.diagnostics.all().size(); ++action.reported) {
            report(action.diagnostics.all()[action.reported]);
        }
    }

    /// Models that share a material library would each say the same about it.
    void report(const Diagnostic& diagnostic) {
        if (said_.insert(to_string(diagnostic)).second) {
            ++(diagnostic.severity == Severity::Error ? summary_.errors : summary_.warnings);
            observer_.diagnostic(diagnostic);
        }
    }

    const Plan& plan_;
    std::filesystem::path output_;
    const Observer& observer_;
    ImageCatalog images_;
    std::vector<Action> models_;
    std::vector<Action> textures_;
    /// One for each of the textures' actions.
    std::vector<TextureRequest> requests_;
    std::map<std::string, Claim> claims_;
    std::set<std::string> said_;
    std::size_t done_ = 0;
    Summary summary_;
};

} // namespace

Summary run_build(const Plan& plan, const std::filesystem::path& output, std::size_t jobs, const Observer& observer) {
    Summary summary;
    with_jobs(jobs, [&] { summary = Build(plan, output, observer).run(); });
    return summary;
}

} // namespace kiln::pipeline
