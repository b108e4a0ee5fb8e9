#include "build/run.hpp"
#include "build/plan_warnings.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <thread>
#include <unordered_set>

#include "base/cooked_names.hpp"
#include "base/hashing.hpp"
#include "base/parallel.hpp"
#include "base/wire.hpp"
#include "build/gates.hpp"
#include "build/output_guard.hpp"
#include "build/output_names.hpp"
#include "build/reporter.hpp"
#include "build/texture_owners.hpp"
#include "build/unused_patterns.hpp"
#include "files/source_kinds.hpp"
#include "import/import.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline {
namespace {

/// A copy named like a model's output contends with that model. A cube may have a set's name.
std::string owner_name(const ActionId& id) {
    if (id.kind == ActionKind::Cube) {
        return id.source + ".cube";
    }
    for (std::size_t dot = id.source.size();
         id.kind == ActionKind::Copy && kind_by_name(id.source) && dot != std::string::npos && dot > 0;
         dot = id.source.rfind('.', dot - 1)) {
        if (const std::string_view start = std::string_view(id.source).substr(0, dot);
            is_model_name(start) || is_level_name(start)) {
            return id.source.substr(0, dot);
        }
    }
    return id.source;
}

std::unordered_set<std::string> flat_model_names(const Plan& plan) {
    std::unordered_set<std::string> names;
    for (const Source& source :
         plan.arrangement == Arrangement::Flat ? std::span(plan.sources) : std::span<const Source>()) {
        names.insert(cooked_name(output_base(source.file.name, Arrangement::Flat), model_suffix));
    }
    return names;
}

/// Models are produced in any order, and claim their names in the plan's, so that who loses a name does not depend on
/// timing. Each then waits for its textures, and is put in place after them.
class Build {
public:
    Build(const Plan& plan, OutputFolder& folder, Producer& producer, const Observer& observer, Reporter& reporter,
          bool force)
        : plan_(plan),
          force_(force),
          folder_(folder),
          producer_(producer),
          observer_(observer),
          reporter_(reporter),
          claims_(plan.arrangement, plan.arrangement == Arrangement::Flat || folder.ignores_case(), folder.sources()),
          owners_(folder.path_of({}), flat_model_names(plan), folder.sources()),
          models_(plan.sources.size()) {}

    /// Returns the names of the sources that failed.
    std::unordered_set<std::string> run(std::size_t thread_count) && {
        claim_produced();
        {
            std::vector<std::jthread> threads;
            while (threads.size() + 1 < thread_count) {
                threads.emplace_back([this] { work_or_stop_all(); });
            }
            work_or_stop_all();
        }
        if (stopped_by_) {
            std::rethrow_exception(stopped_by_);
        }
        if (plan_.coverage == Coverage::Whole) {
            reporter_.report_of_build(unused_patterns_.diagnostics(plan_.config->file));
            report_uncooked_images();
        }
        return std::move(failed_);
    }

private:
    /// An asset's own faults are caught nearer to it. After any other, the threads would wait for that asset for ever.
    void work_or_stop_all() {
        try {
            work();
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            stopped_by_ = std::current_exception();
            changed_.notify_all();
        }
    }

    void work() {
        std::unique_lock lock(mutex_);
        while (true) {
            changed_.wait(lock, [this] {
                return stopped_by_ || !ready_.empty() || started_ < models_.size() || done_ == total();
            });
            if (stopped_by_) {
                return;
            }
            if (!ready_.empty()) {
                Asset& asset = *ready_.front();
                ready_.pop_front();
                const std::size_t others = ready_.size() + models_.size() - started_;
                lock.unlock();
                if (!asset.produced) {
                    produce(asset, others);
                }
                const bool may_break_budget = may_break_a_budget(asset);
                lock.lock();
                asset.produced = true;
                if (may_break_budget && claimed_ < models_.size()) {
                    held_.push_back(&asset);
                    continue;
                }
                asset.is_withheld = may_break_budget && breaks_every_budget(asset);
                lock.unlock();
                commit(asset);
                lock.lock();
                finish(asset);
            } else if (started_ < models_.size()) {
                const std::size_t index = started_++;
                lock.unlock();
                Asset& model = models_[index];
                model.source = &plan_.sources[index];
                model.id = {model.source->file.name, model.source->kind};
                prepare(model);
                produce(model, models_.size() - index - 1);
                lock.lock();
                model.produced = true;
                claim_produced();
            } else {
                return;
            }
            changed_.notify_all();
        }
    }

    [[nodiscard]] std::size_t total() const { return models_.size() + textures_.size(); }

    void prepare(Asset& asset) {
        asset.product.settings = &producer_.settings_for(asset.id);
        asset.diagnostics = Diagnostics(asset.source->file.path, asset.product.settings->severities);
    }

    void produce(Asset& asset, std::size_t others) {
        const auto start = std::chrono::steady_clock::now();
        Product& product = asset.product;
        // A model is cooked a second time once it is known which of its textures must be its own.
        product = {.settings = product.settings, .private_textures = std::move(product.private_textures)};
        if (asset.diagnostics.guard(
                [&] { producer_.produce(asset.id, *asset.source, others, product, asset.diagnostics); }) &&
            (product.made || product.origin == Origin::Fresh)) {
            check_budget(product.run()->measures, product.settings->budget, asset.diagnostics);
        }
        asset.measures = product.run() != nullptr ? product.run()->measures : Measures();
        asset.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    /// Whether a new texture is larger than some model of the plan allows. It must then wait until it is known which
    /// models use it.
    bool may_break_a_budget(const Asset& texture) {
        if (texture.id.kind != ActionKind::Texture || !texture.product.made || texture.diagnostics.failed()) {
            return false;
        }
        std::call_once(found_strictest_budget_, [this] {
            for (const Source& source : plan_.sources) {
                const std::uint64_t budget =
                    producer_.settings_for({source.file.name, source.kind}).budget.texture_size;
                strictest_budget_ = budget != 0 ? std::min(strictest_budget_, budget) : strictest_budget_;
            }
        });
        return texture.measures.texture_size > strictest_budget_;
    }

    /// Its users then all fail and keep their last good outputs, which the new texture must not change.
    static bool breaks_every_budget(const Asset& texture) {
        return !texture.users.empty() &&
               std::all_of(texture.users.begin(), texture.users.end(), [&](const Asset* user) {
                   Diagnostics verdict("", user->product.settings->severities);
                   check_texture_budget("", texture.measures, user->product.settings->budget, verdict);
                   return verdict.failed();
               });
    }

    /// A model that failed, or that a dry run would cook, may use any image.
    void report_uncooked_images() {
        if (std::ranges::all_of(models_, [](const Asset& model) { return model.run != nullptr; })) {
            std::set<std::string_view> cooked;
            std::ranges::for_each(textures_, [&cooked](const Asset& texture) { cooked.insert(texture.id.source); });
            reporter_.report_of_build(rules_for_uncooked_images(plan_, cooked));
        }
    }

    void note_patterns(const Asset& asset) {
        const auto note = [&](const Settings& settings) {
            asset.run != nullptr ? unused_patterns_.add(settings, asset.run->matched_patterns)
                                 : unused_patterns_.add_unknown(settings);
        };
        if (asset.id.kind == ActionKind::Model || asset.id.kind == ActionKind::Set) {
            note(*asset.product.settings);
        }
        if (asset.id.kind == ActionKind::Set) {
            for (const SourceFile& member : asset.source->members) {
                note(producer_.settings_for({member.name}));
            }
        }
    }

    void claim_produced() {
        for (; claimed_ < models_.size() && models_[claimed_].produced; ++claimed_) {
            Asset& model = models_[claimed_];
            if (!model.diagnostics.failed()) {
                model.diagnostics.guard([&] { claim_for(model); });
            }
            order_.push_back(&model);
            if (model.awaited == 0) {
                ready_.push_back(&model);
            }
        }
        if (claimed_ == models_.size() && !std::exchange(images_claimed_, true)) {
            std::for_each(plan_.images.begin(), plan_.images.end(),
                          [this](const PlannedImage& image) { claim_for(image); });
            ready_.insert(ready_.end(), held_.begin(), held_.end());
        }
    }

    /// A model's other outputs have names that only its own can collide with.
    void claim_for(Asset& model) {
        Product& product = model.product;
        const bool is_flat = plan_.arrangement == Arrangement::Flat;
        const Run none;
        const Run& run = product.run() != nullptr ? *product.run() : none;
        std::vector<OutputNames::Claim> claims = {
            {output_base(owner_name(model.id), plan_.arrangement), model.source->file}};
        for (const Output& output : run.outputs) {
            if (output.name.ends_with(texture_suffix)) {
                claims.push_back({output.name, model.source->file});
            }
        }
        for (std::size_t index = 0; index < run.textures.size(); ++index) {
            if (const SourceFile& image = product.images[index]; !image.path.empty() && !is_flat) {
                claims.push_back({texture_name(image.name, run.textures[index].use, plan_.arrangement), image});
            }
        }
        if (!claims_.take(std::move(claims), model.diagnostics)) {
            return;
        }
        for (std::size_t index = 0; index < run.textures.size(); ++index) {
            if (product.images[index].path.empty()) {
                continue;
            }
            if (is_flat && !claim_in_flat_folder(model, product.images[index], run.textures[index])) {
                continue;
            }
            Asset& texture = texture_for(product.images[index], run.textures[index].use);
            if (run.textures[index].referred_to) {
                model.textures.push_back(&texture);
                await(model, texture);
            }
        }
        for (const Need& need : run.needs) {
            Asset* needed = find_source({need.source, need.is_cube ? ActionKind::Cube : ActionKind::Model});
            if (model.needed.emplace_back(needed) != nullptr) {
                await(model, *needed);
            }
        }
    }

    /// Returns false if another image has the texture's name, in this call or from an earlier one. The model is then
    /// cooked again, with that texture as its own.
    bool claim_in_flat_folder(Asset& model, const SourceFile& image, const TextureRequest& request) {
        const OutputNames::Claim claim{texture_name(image.name, request.use, Arrangement::Flat), image};
        const TextureOwners::User user{output_base(model.id.source, Arrangement::Flat).append(main_suffix(model.id)),
                                       model.source->file.path, image.path, settings_hash(image, request.use)};
        if (!request.referred_to) {
            // It is damaged, and is only there to fail.
            add_texture(image, request.use);
            return false;
        }
        if (claims_.is_free(claim) && !owners_.take(claim.name, user, false)) {
            return claims_.take({claim}, model.diagnostics);
        }
        model.product.private_textures.push_back(request);
        model.produced = false;
        return false;
    }

    Hash settings_hash(const SourceFile& image, TextureUse use) {
        return hash_text(encode(producer_.settings_for({image.name, ActionKind::Texture, use}).texture));
    }

    static void await(Asset& user, Asset& used) {
        if (!used.finished) {
            used.users.push_back(&user);
            ++user.awaited;
        }
    }

    Asset* find_source(const ActionId& id) {
        for (; indexed_ < models_.size(); ++indexed_) {
            sources_by_id_.try_emplace({plan_.sources[indexed_].file.name, plan_.sources[indexed_].kind},
                                       &models_[indexed_]);
        }
        const auto found = sources_by_id_.find(id);
        return found == sources_by_id_.end() ? nullptr : found->second;
    }

    void check_needs(Asset& level) const {
        for (std::size_t index = 0; index < level.needed.size(); ++index) {
            const Need& need = level.product.run()->needs[index];
            const Asset* needed = level.needed[index];
            const std::string_view fault =
                needed == nullptr
                    ? (plan_.is_shard ? ""
                       : need.is_cube
                           ? "is not cooked as a cube; give kiln.toml a [[cube]] of that name, with six faces"
                           : "is not cooked as a model; change the rule or set that takes it")
                : needed->diagnostics.failed() ? "failed; mend that first"
                : needed->run != nullptr && !needed->run->outputs.back().name.ends_with(main_suffix(needed->id))
                    ? "has no mesh; name a file with one"
                    : "";
            if (!fault.empty()) {
                level.diagnostics.error(Code::Level, fmt::format("'{}' {}", need.source, fault), {.line = need.line});
            }
        }
    }

    void claim_for(const PlannedImage& image) {
        Diagnostics said(image.file.path,
                         producer_.settings_for({image.file.name, ActionKind::Texture, image.use}).severities);
        const std::string name = texture_name(image.file.name, image.use, plan_.arrangement);
        const auto take_from_earlier_calls = [&] {
            const std::string path = folder_.path_of({name});
            const std::optional<std::string> owner =
                plan_.arrangement == Arrangement::Flat
                    ? owners_.take(name, {name, image.file.path, image.file.path, settings_hash(image.file, image.use)},
                                   force_ || !os::stamp_of(path))
                    : std::nullopt;
            if (owner) {
                fail(Code::Overwrite,
                     "{} is another image of this name, which was converted for {}; rename one, convert into another "
                     "folder, or pass --force",
                     path, *owner);
            }
        };
        std::vector<OutputNames::Claim> claims = {{name, image.file}};
        const bool taken = claims_.take(std::move(claims), said) && said.guard(take_from_earlier_calls);
        // If there is anything to say, the name is a new one, and so is the asset.
        if (said.all().empty()) {
            texture_for(image.file, image.use);
        } else {
            Asset& texture = add_texture(image.file, image.use);
            texture.diagnostics = std::move(said);
            texture.produced = !taken;
        }
    }

    Asset& texture_for(const SourceFile& image, TextureUse use) {
        Asset*& texture = textures_by_name_[texture_name(image.name, use, plan_.arrangement)];
        texture = texture != nullptr ? texture : &add_texture(image, use);
        return *texture;
    }

    Asset& add_texture(const SourceFile& image, TextureUse use) {
        Asset& texture =
            textures_.emplace_back(Asset{{image.name, ActionKind::Texture, use}, &images_.emplace_back(Source{image})});
        prepare(texture);
        order_.push_back(&texture);
        ready_.push_back(&texture);
        return texture;
    }

    void commit(Asset& asset) {
        Product& product = asset.product;
        if (asset.is_withheld) {
            asset.diagnostics.error(Code::Budget, "it is not put in place, as every model that uses it allows less");
        }
        for (const Asset* texture : asset.textures) {
            if (texture->diagnostics.failed() && !texture->is_withheld) {
                asset.diagnostics.error(Code::TextureFailed, fmt::format("its texture {} failed; mend that first",
                                                                         texture->source->file.path));
            } else if (texture->run != nullptr || texture->is_withheld) {
                check_texture_budget(texture->id.source, texture->measures, product.settings->budget,
                                     asset.diagnostics);
            }
        }
        if (product.made || product.origin == Origin::Fresh) {
            check_needs(asset);
        }
        if (!asset.diagnostics.failed() && product.made) {
            asset.diagnostics.guard([&] { asset.run = &folder_.commit(std::move(*product.made), product.staged).run; });
        } else if (!asset.diagnostics.failed() && product.earlier != nullptr) {
            product.earlier->wanted = true;
            asset.run = product.origin == Origin::Fresh ? &product.earlier->run : nullptr;
        }
        product.made.reset();
        product.staged.clear();
    }

    void finish(Asset& asset) {
        asset.finished = true;
        note_patterns(asset);
        if (asset.diagnostics.failed()) {
            failed_.insert(asset.id.source);
        }
        for (Asset* user : asset.users) {
            if (--user->awaited == 0) {
                ready_.push_back(user);
            }
        }
        for (; !order_.empty() && order_.front()->finished; order_.pop_front()) {
            reporter_.report(*order_.front());
        }
        observer_.progress(++done_, total(), asset.source->file.path);
    }

    const Plan& plan_;
    bool force_;
    OutputFolder& folder_;
    Producer& producer_;
    const Observer& observer_;
    Reporter& reporter_;
    OutputNames claims_;
    TextureOwners owners_;
    UnusedPatterns unused_patterns_;
    std::once_flag found_strictest_budget_;
    std::uint64_t strictest_budget_ = UINT64_MAX;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Asset> models_;
    std::deque<Asset> textures_;
    std::deque<Source> images_;
    std::unordered_map<std::string, Asset*> textures_by_name_;
    /// Filled when a level first asks.
    std::unordered_map<ActionId, Asset*, HashActionId> sources_by_id_;
    std::size_t indexed_ = 0;
    /// Textures to produce and put in place, and models to put in place.
    std::deque<Asset*> ready_;
    /// Textures that wait until all models have claimed their names.
    std::vector<Asset*> held_;
    /// Those not yet reported, as they claimed their names.
    std::deque<const Asset*> order_;
    std::size_t started_ = 0;
    std::size_t claimed_ = 0;
    std::size_t done_ = 0;
    bool images_claimed_ = false;
    std::unordered_set<std::string> failed_;
    std::exception_ptr stopped_by_;
};

Bookkeeping bookkeeping_for(const Plan& plan, const BuildOptions& options) {
    return plan.arrangement == Arrangement::Flat ? Bookkeeping::None
           : options.dry_run                     ? Bookkeeping::ReadOnly
                                                 : Bookkeeping::Kept;
}

} // namespace

Summary run_build(const Plan& plan, const BuildOptions& options, const Observer& observer) {
    Summary summary;
    Reporter reporter(observer, summary);
    reporter.report_of_build(plan.diagnostics);
    Diagnostics diagnostics(options.output.string(), plan.config->settings_by({}).severities);
    std::optional<SharedCache> cache;
    diagnostics.guard([&] {
        if (plan.coverage == Coverage::None) {
            if (!options.dry_run) {
                mark_unfinished(options.output);
            }
            return;
        }
        OutputFolder folder(options.output, bookkeeping_for(plan, options), observer.waiting);
        if (plan.arrangement == Arrangement::Mirrored) {
            guard_output_folder(plan, folder, options.force, diagnostics);
        }
        summary.was_refused = diagnostics.failed();
        if (summary.was_refused) {
            return;
        }
        folder.begin();
        if (options.cache && !options.dry_run) {
            cache.emplace(*options.cache);
        }
        const std::size_t jobs = options.jobs != 0 ? options.jobs : core_count();
        const std::size_t threads = std::max(jobs, cache ? cache->useful_threads() : 1);
        Producer producer(plan, folder, cache ? &*cache : nullptr, jobs, options.dry_run);
        const auto failed = Build(plan, folder, producer, observer, reporter, options.force).run(threads);
        summary.removed = folder.sweep(
            [&](const ActionId& id) { return plan.coverage == Coverage::Part || failed.contains(id.source); });
        folder.save();
        summary.read = options.lists_what_it_read ? folder.sources().used() : std::vector<std::string>();
        if (folder.was_damaged()) {
            diagnostics.warn(Code::State,
                             "part of .kiln/state was damaged, so outputs of sources that are gone may stay; to be "
                             "sure, build into an empty folder");
        }
        if (summary.errors == 0 && !options.dry_run) {
            folder.finish(plan.coverage == Coverage::Whole);
            reporter.report_of_build(observer.finished());
        }
    });
    for (const std::string& trouble : cache ? cache->troubles() : std::vector<std::string>()) {
        diagnostics.warn(Code::Cache, trouble, {cache->name()});
    }
    reporter.report_of_build(diagnostics.all());
    return summary;
}

} // namespace kiln::pipeline
