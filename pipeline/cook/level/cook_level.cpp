#include "cook/level/cook_level.hpp"

#include "base/cooked_names.hpp"
#include "base/results.hpp"
#include "cook/level/level_file.hpp"
#include "cook/model/cook_model.hpp"
#include "cook/shadows/baking.hpp"
#include "cook/texture/cook_texture.hpp"
#include "import/import.hpp"
#include "level/level_warnings.hpp"

namespace kiln::pipeline {
namespace {

/// Only their texels are read, so they are not worth compressing.
constexpr TextureSettings plain_texels{.format = TextureFormat::Rgba8, .mips = false};

[[noreturn]] void fail_at(const NamedReference& mention, const Failure& cause) {
    throw Failure(Code::Level, fmt::format("'{}' cannot be used: {}", mention.text, cause.what()),
                  {.line = mention.line});
}

/// The level's sources, as one of its models sees them.
class ModelSources : public Sources {
public:
    ModelSources(Sources& all, const TextureSettings& settings) : all_(all), settings_(settings) {}

    std::vector<std::string> find_at(std::string_view reference, const std::string& holder) override {
        return all_.find_at(reference, holder);
    }
    FoundFile find_file(std::string_view reference, const std::string& holder) override {
        return all_.find_file(reference, holder);
    }
    FoundFile find_image(std::span<const std::string> references, const std::string& holder) override {
        return all_.find_image(references, holder);
    }
    Blob read(const std::string& name) override { return all_.read(name); }
    bool same_content(const std::string& one, const std::string& other) override {
        return all_.same_content(one, other);
    }
    ImageFacts image_facts(const std::string& name) override { return all_.image_facts(name); }
    TextureSettings image_settings() override { return settings_; }

private:
    Sources& all_;
    const TextureSettings& settings_;
};

/// Cooks the level's models again, as far as they are asked for. So the level depends on sources alone, like any other
/// asset, and can be cooked on any machine and in any order.
class Shapes {
public:
    Shapes(const SourceLevel& level, const LevelJob& job) : job_(job) {
        for (const SourceObject& object : level.objects) {
            models_.emplace(cooked_name(object.model.file, model_suffix), &object.model);
        }
    }

    Blob open(const std::string& name) {
        if (const auto model = models_.extract(name)) {
            cook(*model.mapped());
        }
        if (const auto image = images_.extract(name)) {
            const TextureRequest& request = image.mapped();
            files_[name] =
                Blob::from_vector(cook_texture(read_image(job_.sources.read(request.image).bytes(), job_.limits),
                                               request.use, plain_texels, job_.limits),
                                  name);
        }
        return files_.at(name);
    }

private:
    void cook(const NamedReference& model) {
        const std::string& name = model.file;
        const Settings settings = job_.settings_of(name);
        ModelSources sources(job_.sources, settings.texture);
        // Its warnings are said where it is cooked by itself.
        Diagnostics unsaid(name);
        try {
            CookedModel cooked = cook_model(
                import_scene(sources.read(name).bytes(), {name, sources, settings.import, settings.limits, unsaid}),
                {name, settings, Arrangement::Mirrored, sources, unsaid});
            for (OutputFile& file : cooked.files) {
                files_[file.name] = Blob::from_vector(std::move(file.bytes), file.name);
            }
            for (const TextureRequest& request : cooked.textures) {
                images_.emplace(cooked_name(request.image, suffix_for(request.use)), request);
            }
        } catch (const Failure& failure) {
            if (failure.code() != Code::NoGeometry) {
                fail_at(model, failure);
            }
        }
        if (!files_.contains(cooked_name(name, model_suffix))) {
            throw Failure(Code::Level, fmt::format("'{}' has no mesh; name a file with one", model.text),
                          {.line = model.line});
        }
    }

    const LevelJob& job_;
    /// Those that are not yet cooked, by the names of their outputs.
    std::map<std::string, const NamedReference*> models_;
    std::map<std::string, TextureRequest> images_;
    std::map<std::string, Blob> files_;
};

Terrain read_terrain(const SourceTerrain& terrain, const LevelJob& job) {
    try {
        return read_heights(job.sources.read(terrain.heightmap.file), job.limits)
            .placed(standing_box(terrain.position, terrain.size));
    } catch (const Failure& failure) {
        fail_at(terrain.heightmap, failure);
    }
}

void check_tags(const SourceLevel& level, Shapes& shapes, Diagnostics& diagnostics) {
    for (const SourceEmitter& emitter : level.emitters) {
        if (emitter.tag.text.empty()) {
            continue;
        }
        const NamedReference& model =
            level.objects[level.placements[emitter.on.entry.value()].object.entry.value()].model;
        if (!require(Model::open(shapes.open(cooked_name(model.file, model_suffix)), Trust::Trusted))
                 .find_tag(emitter.tag.text)) {
            diagnostics.error(
                Code::Level,
                fmt::format("{} has no tag or node '{}'; 'kiln inspect' lists them", model.text, emitter.tag.text),
                {.line = emitter.tag.line});
        }
    }
}

} // namespace

Terrain read_heights(const Blob& image, const Limits& limits) {
    Bytes heights = cook_texture(read_image(image.bytes(), limits), TextureUse::Height, {}, limits);
    return require(Terrain::open(Blob::from_vector(std::move(heights), image.name()), Trust::Trusted));
}

Settings for_shadows(Settings settings) {
    settings.import.drop_clips = true;
    settings.import.frame_rate.reset();
    settings.animation = {};
    settings.mesh.lods = {.max_count = 1};
    settings.mesh.effort = Effort::Best;
    settings.mesh.meshlets = false;
    settings.texture = {.format = plain_texels.format, .alpha = settings.texture.alpha, .mips = false};
    return settings;
}

CookedLevel cook_level(std::string_view content, const LevelJob& job) {
    SourceLevel level = parse_level(content, job.diagnostics);
    CookedLevel cooked{
        .links = link_level(
            level, [&job](const std::string& path) { return job.sources.find_at(path, job.name); }, job.diagnostics)};
    Shapes shapes(level, job);
    if (!job.diagnostics.failed()) {
        warn_of_likely_mistakes(level, job.diagnostics);
        check_tags(level, shapes, job.diagnostics);
    }
    if (job.diagnostics.failed()) {
        return {};
    }
    const std::optional<Terrain> terrain =
        level.terrain ? std::optional(read_terrain(*level.terrain, job)) : std::nullopt;
    const bool has_shadows = level.terrain && level.terrain->shadows;
    if (has_shadows) {
        job.begin_step("baking shadows");
        cooked.files.push_back(
            {cooked_name(job.name, shadows_suffix),
             bake_shadows(
                 level, *terrain, [&shapes](const std::string& name) { return shapes.open(name); }, job.limits)});
    }
    cooked.files.push_back({cooked_name(job.name, level_suffix),
                            write_level(level, job.name, terrain ? &*terrain : nullptr, has_shadows, job.limits)});
    return cooked;
}

} // namespace kiln::pipeline
