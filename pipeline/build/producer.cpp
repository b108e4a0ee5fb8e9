#include "build/producer.hpp"

#include <algorithm>

#include "base/hashing.hpp"
#include "build/fingerprint.hpp"
#include "cook/texture/encoding/rdo.hpp"
#include "cook/texture/resizing.hpp"
#include "kiln/names.hpp"
#include "os/filesystem.hpp"
#include "os/log.hpp"

namespace kiln::pipeline {
namespace {

Settings settings_read_by(const ActionId& id, Settings settings) {
    if (id.kind == ActionKind::Model || id.kind == ActionKind::Set) {
        // A model that embeds an image asks for these.
        settings.texture = {};
        return settings;
    }
    Settings read;
    for (const auto limit :
         {&Limits::source_bytes, &Limits::cooked_bytes, &Limits::image_side, &Limits::memory_bytes, &Limits::seconds}) {
        read.limits.*limit = settings.limits.*limit;
    }
    TextureSettings& texture = settings.texture;
    if (id.use == TextureUse::Normal || id.use == TextureUse::Bump) {
        texture.format = texture.normal_format ? texture.normal_format : texture.format;
        texture.hdr_format.reset();
    }
    texture.normal_format.reset();
    if (id.use == TextureUse::Height) {
        texture = {};
    }
    texture.has_mobile_defaults = texture.has_mobile_defaults && !texture.format;
    if (!has_rdo(texture.format_or(TextureFormat::Bc7)) && !texture.hdr_format) {
        texture.rdo = 0.0F;
    }
    if (id.use != TextureUse::Normal) {
        settings.texture.flip_green = false;
    }
    if (id.kind != ActionKind::Copy && id.kind != ActionKind::Level) {
        read.texture =
            id.kind == ActionKind::Probe ? TextureSettings{.alpha = settings.texture.alpha} : settings.texture;
    }
    return read;
}

bool found_as_written(const Question& question, const std::vector<std::string>& names) {
    return names.size() == 1 && !question.arguments.empty() &&
           plain_name(resolve_reference(question.file, question.arguments.front())) == names.front();
}

} // namespace

/// The getting of one action's result.
class Producer::Production {
public:
    Production(Producer& producer, const ActionId& id, const Source& source, Product& product)
        : producer_(producer),
          folder_(producer.folder_),
          cache_(id.kind == ActionKind::Copy ? nullptr : producer.cache_),
          id_(id),
          source_(source),
          settings_(producer.action_settings(id, source)),
          product_(product),
          content_(own_content()),
          key_{fingerprint(), content_.hash, settings_.digest},
          queries_(source, *producer.plan_.config, settings_.all, folder_.sources(), producer.probe_) {
        for (const SourceFile& file : source.members) {
            const ActionSettings& own = producer.action_settings({file.name});
            const FileHashes::Content content = folder_.sources().of(file.path, own.all.limits);
            key_.source = hash_text(encode(key_.source, file.name, content.hash));
            key_.settings = hash_text(encode(key_.settings, own.digest));
            content_.size += content.size;
            members_.push_back({file.name, file.path, own.for_worker});
        }
    }

    void run(std::size_t others, Diagnostics& diagnostics) {
        Entry* earlier = folder_.earlier(id_);
        product_.reason = why_stale(earlier);
        write_log("{} {}: {}", to_string(id_.kind), id_.source, product_.reason.empty() ? "fresh" : product_.reason);
        if (product_.reason.empty()) {
            keep(*earlier);
        } else if (producer_.dry_run_ && id_.kind != ActionKind::Probe) {
            product_.origin = Origin::Built;
            product_.earlier = earlier;
            find_images();
            return;
        } else if (id_.kind == ActionKind::Copy) {
            copy();
        } else if (cache_ == nullptr || !fetch()) {
            cook(others, diagnostics);
        }
        if (product_.run() != nullptr) {
            repeat(product_.run()->diagnostics, diagnostics);
            find_images();
        }
    }

private:
    /// A model that is only converted is not hashed, as nothing would remember that.
    [[nodiscard]] FileHashes::Content own_content() const {
        const bool is_forgotten =
            id_.kind == ActionKind::Model && cache_ == nullptr && producer_.plan_.arrangement == Arrangement::Flat;
        if (const std::optional<os::Stamp> stamp = is_forgotten ? os::stamp_of(source_.file.path) : std::nullopt) {
            return {.size = stamp->size};
        }
        return source_.members.empty() ? folder_.sources().of(source_.file.path, settings_.all.limits)
                                       : FileHashes::Content();
    }

    std::string why_stale(Entry* earlier) {
        if (earlier == nullptr) {
            return "it was not built before";
        }
        if (earlier->key.fingerprint != key_.fingerprint) {
            return "kiln itself changed";
        }
        if (earlier->key.source != key_.source) {
            return members_.empty() ? "the source changed" : "one of its files changed, came or went";
        }
        if (earlier->key.settings != key_.settings || !earlier->run.limits.are_within(settings_.for_worker.limits)) {
            return "its settings changed";
        }
        same_tree_ =
            earlier->tree != Hash() && source_.search && earlier->tree == source_.search->tree().listing().digest;
        if (std::string change = queries_.first_change(earlier->run, same_tree_); !change.empty()) {
            return change;
        }
        const Output* spoilt = folder_.first_spoilt(*earlier);
        return spoilt == nullptr ? "" : fmt::format("its output {} is missing or was changed", spoilt->name);
    }

    void keep(Entry& entry) {
        product_.earlier = &entry;
        if (const Hash tree = same_tree_ ? entry.tree : queries_.tree_digest_for(entry.run); tree != entry.tree) {
            entry.tree = tree;
            folder_.note_change();
        }
        // It was cooked with no cache or while that was down, or the cache has been pruned since.
        if (cache_ != nullptr && cache_->takes_runs() && entry.cache != cache_->identity()) {
            const std::vector<Run> known = cache_->runs(id_, key_);
            const bool has_it = std::any_of(known.begin(), known.end(),
                                            [&entry](const Run& run) { return encode(run) == encode(entry.run); });
            std::vector<Bytes> files;
            for (const Output& output : has_it ? std::span<const Output>() : entry.run.outputs) {
                files.push_back(read_file(folder_.path_of(output)));
            }
            if (has_it || cache_->store(id_, key_, entry.run, files)) {
                entry.cache = cache_->identity();
                folder_.note_change();
            }
        }
    }

    bool fetch() {
        for (Run& run : cache_->runs(id_, key_)) {
            if (run.limits.are_within(settings_.for_worker.limits) && queries_.first_change(run, false).empty() &&
                fetch_outputs(run)) {
                adopt(std::move(run), Origin::Cached);
                product_.made->cache = cache_->identity();
                return true;
            }
            product_.staged.clear();
        }
        return false;
    }

    bool fetch_outputs(const Run& run) {
        return std::all_of(run.outputs.begin(), run.outputs.end(), [this](const Output& output) {
            const std::optional<Bytes> bytes = cache_->fetch(output);
            if (bytes) {
                folder_.stage(output, *bytes, product_.staged);
            }
            return bytes.has_value();
        });
    }

    /// Many small assets go faster side by side than each on all cores; a large one must not be left last on one.
    [[nodiscard]] std::size_t threads(std::size_t others) const {
        constexpr std::uint64_t large = 256 << 10;
        constexpr std::size_t threads_for_large = 4;
        const std::size_t jobs = producer_.jobs_;
        const bool is_large = content_.size > large || id_.kind == ActionKind::Texture;
        return std::max(id_.kind == ActionKind::Level ? jobs : jobs / (others + 1),
                        std::min(jobs, is_large ? threads_for_large : 1));
    }

    void cook(std::size_t others, Diagnostics& diagnostics) {
        Job job{id_,      source_.file.path,        producer_.plan_.arrangement, threads(others),
                members_, product_.private_textures};
        std::unique_lock permit(id_.kind == ActionKind::Probe ? producer_.probes_ : producer_.cooks_);
        JobResult result =
            producer_.workers_.run(std::move(job), settings_.for_worker, [this](const Question& question) {
                return Reply{queries_.answer(question),
                             question.ask == Ask::Content ? queries_.file(question.file).path : ""};
            });
        permit.unlock();
        const std::vector<Diagnostic>& said = result.run.diagnostics;
        if (std::any_of(said.begin(), said.end(),
                        [](const Diagnostic& one) { return one.severity == Severity::Error; })) {
            repeat(said, diagnostics);
            return;
        }
        for (std::size_t index = 0; index < result.files.size(); ++index) {
            folder_.stage(result.run.outputs[index], result.files[index], product_.staged);
        }
        if (adopt_own(std::move(result.run)) && cache_ != nullptr &&
            cache_->store(id_, key_, product_.made->run, result.files)) {
            product_.made->cache = cache_->identity();
        }
    }

    void copy() {
        Run run{.outputs = {{id_.source, content_.size, content_.hash}}, .measures = {.bytes = content_.size}};
        folder_.stage(run.outputs.front(), read_source(source_.file.path, settings_.all.limits).bytes(),
                      product_.staged);
        adopt_own(std::move(run));
    }

    /// Returns false if an input changed meanwhile. What was made may then be of either content, and is filed under
    /// neither.
    bool adopt_own(Run run) {
        const bool sound = inputs_are_unchanged(run);
        run.limits = settings_.for_worker.limits;
        adopt(std::move(run), Origin::Built);
        product_.made->key.source = sound ? key_.source : Hash();
        return sound;
    }

    [[nodiscard]] bool inputs_are_unchanged(const Run& run) const {
        FileHashes& hashes = folder_.sources();
        const std::span<const SourceFile> own = members_.empty() ? std::span(&source_.file, 1) : source_.members;
        return std::all_of(own.begin(), own.end(),
                           [&hashes](const SourceFile& file) { return hashes.is_unchanged(file.path); }) &&
               std::all_of(run.inputs.begin(), run.inputs.end(), [&](const Input& input) {
                   return input.question.ask != Ask::Content ||
                          hashes.is_unchanged(queries_.file(input.question.file).path);
               });
    }

    void adopt(Run run, Origin origin) {
        product_.origin = origin;
        product_.inputs = {source_.file.path};
        for (const Input& input : run.inputs) {
            if (is_search(input.question)) {
                const auto names = decode<SearchAnswer>(input.answer).value().names;
                for (const std::string& name : names) {
                    product_.inputs.push_back(queries_.file(name).path);
                }
                product_.searched_widely = product_.searched_widely || !found_as_written(input.question, names);
            }
        }
        const Hash tree = queries_.tree_digest_for(run);
        product_.made = std::make_unique<Entry>(Entry{id_, key_, std::move(run), tree});
    }

    void repeat(const std::vector<Diagnostic>& said, Diagnostics& diagnostics) const {
        for (const Diagnostic& one : said) {
            const SourceFile* file = queries_.find(one.place.file);
            Place place{file != nullptr ? file->path : one.place.file, one.place.line};
            if (one.severity == Severity::Error) {
                diagnostics.error(one.code, one.message, std::move(place));
            } else {
                diagnostics.warn(one.code, one.message, std::move(place));
            }
        }
    }

    /// In a dry run an image may be gone, and then has no path.
    void find_images() {
        for (const TextureRequest& request :
             product_.run() != nullptr ? std::span(product_.run()->textures) : std::span<const TextureRequest>()) {
            const SourceFile* file = queries_.find(request.image);
            product_.images.push_back(file != nullptr ? *file : SourceFile());
        }
    }

    Producer& producer_;
    OutputFolder& folder_;
    SharedCache* cache_;
    const ActionId& id_;
    const Source& source_;
    const ActionSettings& settings_;
    Product& product_;
    FileHashes::Content content_;
    Key key_;
    SourceQueries queries_;
    std::vector<Member> members_;
    bool same_tree_ = false;
};

Producer::Producer(const Plan& plan, OutputFolder& folder, SharedCache* cache, std::size_t jobs, bool dry_run)
    : plan_(plan),
      folder_(folder),
      cache_(cache),
      jobs_(jobs),
      dry_run_(dry_run),
      cooks_(jobs),
      probes_(jobs),
      probe_([this](const Source& image) { return probe(image); }) {}

const Producer::ActionSettings& Producer::action_settings(const ActionId& id, const Source& source) {
    const ActionSettings& general = action_settings(id);
    const TextureSettings& texture = general.for_worker.texture;
    if (id.kind != ActionKind::Texture || (texture.max_size == 0 && !texture.hdr_format)) {
        return general;
    }
    const ImageFacts facts = probe(source);
    // Any format that is chosen by the use has blocks of four texels at most.
    const bool is_small = !is_bound_by(texture.max_size, facts.size, texture.format.value_or(TextureFormat::Bc7)) &&
                          !is_bound_by(texture.max_size, facts.size, texture.hdr_format.value_or(TextureFormat::Bc7));
    return facts.fault.empty() ? action_settings(id, {is_small, !facts.has_floats}) : general;
}

const Producer::ActionSettings& Producer::action_settings(const ActionId& id, ImageClass image) {
    const std::vector<std::size_t> rules = rules_for(id, *plan_.config);
    return action_settings_.get({rules, id.kind, id.use, image}, [&] {
        ActionSettings chosen{plan_.config->settings_by(rules)};
        chosen.for_worker = chosen.all;
        TextureSettings& texture = chosen.for_worker.texture;
        texture.max_size = image.first ? 0 : texture.max_size;
        texture.hdr_format = image.second ? std::nullopt : texture.hdr_format;
        chosen.for_worker = settings_read_by(id, chosen.for_worker);
        // To a probe, an image that is past a limit is a result.
        Settings keyed = chosen.for_worker;
        keyed.limits = id.kind == ActionKind::Probe ? keyed.limits : Limits();
        chosen.digest = hash_text(encode(keyed));
        return chosen;
    });
}

void Producer::produce(const ActionId& id, const Source& source, std::size_t others, Product& product,
                       Diagnostics& diagnostics) {
    Production(*this, id, source, product).run(others, diagnostics);
}

ImageFacts Producer::probe(const Source& image) {
    const auto& [facts, failure] = facts_.get(image.file.path, [&]() -> std::pair<ImageFacts, std::exception_ptr> {
        const ActionId id{image.file.name, ActionKind::Probe};
        Product product;
        Diagnostics diagnostics(image.file.path);
        if (diagnostics.guard([&] { produce(id, image, jobs_, product, diagnostics); })) {
            const ImageFacts found = product.run()->facts;
            if (product.made) {
                // If it cannot be remembered, it is found again next time.
                diagnostics.guard([&] { folder_.commit(std::move(*product.made), product.staged); });
            } else {
                product.earlier->wanted = true;
            }
            return {found, nullptr};
        }
        // With no reason yet, it could not even be read. Else the cause may pass, and no model must be cooked by it.
        const Diagnostic& error = diagnostics.all().back();
        if (product.reason.empty()) {
            return {{.fault = error.message, .damaged = true}, nullptr};
        }
        return {{},
                std::make_exception_ptr(
                    Failure(error.code, fmt::format("its texture {}: {}", image.file.name, error.message)))};
    });
    if (failure) {
        std::rethrow_exception(failure);
    }
    return facts;
}

} // namespace kiln::pipeline
