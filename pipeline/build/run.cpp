#include "build/run.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <thread>
#include <unordered_set>

#include "base/parallel.hpp"
#include "build/claims.hpp"
#include "build/gates.hpp"
#include "build/producer.hpp"
#include "import/import.hpp"

namespace kiln::pipeline {
namespace {

/// A source of the plan, here called a model, or one use of an image, on its way into the output folder.
struct Asset {
    ActionId id;
    const Source* source = nullptr;
    Diagnostics diagnostics{""};
    Product product;
    /// Once it is in the output folder.
    const Run* run = nullptr;
    Measures measures;
    double seconds = 0.0;
    bool produced = false;
    bool finished = false;
    /// For a model: one for each texture that it refers to, and how many of those are not finished.
    std::vector<const Asset*> textures;
    std::size_t awaited = 0;
    /// For a level: one for each of its needs, which it awaits too; null where the plan has no such source.
    std::vector<const Asset*> needed;
    /// Those that wait for it.
    std::vector<Asset*> users;
};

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

/// Counts diagnostics and passes them on. Models that share a material library would each say the same about it.
class Reporter {
public:
    Reporter(const Observer& observer, Summary& summary) : observer_(observer), summary_(summary) {}

    void say(const Diagnostic& diagnostic) {
        if (said_.insert(to_string(diagnostic)).second) {
            ++(diagnostic.severity == Severity::Error ? summary_.errors : summary_.warnings);
            observer_.diagnostic(diagnostic);
        }
    }

    void say_of_build(const std::vector<Diagnostic>& diagnostics) {
        for (const Diagnostic& diagnostic : diagnostics) {
            say(diagnostic);
            summary_.diagnostics.push_back(diagnostic);
        }
    }

    void report(const Asset& asset) {
        const Product& product = asset.product;
        const std::vector<Diagnostic>& diagnostics = asset.diagnostics.all();
        std::for_each(diagnostics.begin(), diagnostics.end(), [this](const Diagnostic& one) { say(one); });
        const Origin origin = asset.diagnostics.failed() ? Origin::Failed : product.origin;
        ++summary_.assets[static_cast<std::size_t>(origin)];
        const Run* run = asset.run;
        observer_.asset({asset.id, asset.source->file.path, origin, product.reason, asset.seconds,
                         run != nullptr ? std::span(run->outputs) : std::span<const Output>(), asset.measures,
                         diagnostics, product.inputs, product.searched_widely});
    }

private:
    const Observer& observer_;
    Summary& summary_;
    std::unordered_set<std::string> said_;
};

/// Models are produced in any order, and claim their names in the plan's, so that who loses a name does not depend on
/// timing. Each then waits for its textures, and is put in place after them.
class Build {
public:
    Build(const Plan& plan, OutputFolder& folder, Producer& producer, const Observer& observer, Reporter& reporter)
        : plan_(plan),
          folder_(folder),
          producer_(producer),
          observer_(observer),
          reporter_(reporter),
          claims_(plan.arrangement, plan.arrangement == Arrangement::Flat || folder.ignores_case(), folder.sources()),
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
        if (asset.diagnostics.guard(
                [&] { producer_.produce(asset.id, *asset.source, others, product, asset.diagnostics); }) &&
            (product.made || product.origin == Origin::Fresh)) {
            check_budget(product.run()->measures, product.settings->budget, asset.diagnostics);
        }
        asset.measures = product.run() != nullptr ? product.run()->measures : Measures();
        asset.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    void claim_produced() {
        for (; claimed_ < models_.size() && models_[claimed_].produced; ++claimed_) {
            Asset& model = models_[claimed_];
            if (!model.diagnostics.failed()) {
                claim_for(model);
            }
            order_.push_back(&model);
            if (model.awaited == 0) {
                ready_.push_back(&model);
            }
        }
        if (claimed_ == models_.size() && !std::exchange(images_claimed_, true)) {
            std::for_each(plan_.images.begin(), plan_.images.end(),
                          [this](const PlannedImage& image) { claim_for(image); });
        }
    }

    /// A model's other outputs have names that only its own can collide with.
    void claim_for(Asset& model) {
        const Product& product = model.product;
        const Run none;
        const Run& run = product.run() != nullptr ? *product.run() : none;
        std::vector<Claims::Claim> claims = {
            {output_base(owner_name(model.id), plan_.arrangement), &model.source->file}};
        for (const Output& output : run.outputs) {
            if (output.name.ends_with(".ktex")) {
                claims.push_back({output.name, &model.source->file});
            }
        }
        for (std::size_t index = 0; index < run.textures.size(); ++index) {
            if (const SourceFile& image = product.images[index]; !image.path.empty()) {
                claims.push_back({texture_name(image.name, run.textures[index].use, plan_.arrangement), &image});
            }
        }
        if (!claims_.take(std::move(claims), model.diagnostics)) {
            return;
        }
        for (std::size_t index = 0; index < run.textures.size(); ++index) {
            if (product.images[index].path.empty()) {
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
        const bool taken =
            claims_.take({{texture_name(image.file.name, image.use, plan_.arrangement), &image.file}}, said);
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
        for (const Asset* texture : asset.textures) {
            if (texture->diagnostics.failed()) {
                asset.diagnostics.error(Code::TextureFailed, fmt::format("its texture {} failed; mend that first",
                                                                         texture->source->file.path));
            } else if (texture->run != nullptr) {
                check_texture_budget(texture->id.source, texture->run->measures, product.settings->budget,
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
    OutputFolder& folder_;
    Producer& producer_;
    const Observer& observer_;
    Reporter& reporter_;
    Claims claims_;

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
    reporter.say_of_build(plan.diagnostics);
    if (plan.coverage == Coverage::None) {
        return summary;
    }
    Diagnostics diagnostics(options.output.string(), plan.config->settings_by({}).severities);
    std::optional<SharedCache> cache;
    diagnostics.guard([&] {
        OutputFolder folder(options.output, bookkeeping_for(plan, options), observer.waiting);
        if (options.cache && !options.dry_run) {
            cache.emplace(*options.cache);
        }
        const std::size_t jobs = options.jobs != 0 ? options.jobs : core_count();
        const std::size_t threads = std::max(jobs, cache ? cache->useful_threads() : 1);
        Producer producer(plan, folder, cache ? &*cache : nullptr, jobs, options.dry_run);
        const auto failed = Build(plan, folder, producer, observer, reporter).run(threads);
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
            reporter.say_of_build(observer.finished());
        }
    });
    for (const std::string& trouble : cache ? cache->troubles() : std::vector<std::string>()) {
        diagnostics.warn(Code::Cache, trouble, {cache->name()});
    }
    reporter.say_of_build(diagnostics.all());
    return summary;
}

} // namespace kiln::pipeline
