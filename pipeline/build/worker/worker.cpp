#include "build/worker/worker.hpp"

#include <map>

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "build/gates.hpp"
#include "build/worker/protocol.hpp"
#include "cook/animation/cook_set.hpp"
#include "cook/animation/merge_sets.hpp"
#include "cook/level/cook_level.hpp"
#include "cook/model/cook_model.hpp"
#include "cook/scene/prepare.hpp"
#include "cook/texture/cook_texture.hpp"
#include "import/import.hpp"

namespace kiln::pipeline {
namespace {

/// Passes each question on to the build, once. One thread uses it at a time.
class ParentSources : public Sources {
public:
    ParentSources(const os::Channel& channel, const Limits& limits) : channel_(channel), limits_(limits) {}

    std::vector<std::string> find_at(std::string_view reference, const std::string& holder) override {
        return answer<Names>({Ask::FindAt, holder, {std::string(reference)}});
    }
    std::vector<std::string> find_file(std::string_view reference, const std::string& holder) override {
        return answer<Names>({Ask::FindFile, holder, {std::string(reference)}});
    }
    std::vector<std::string> find_image(std::span<const std::string> references, const std::string& holder) override {
        return answer<Names>({Ask::FindImage, holder, {references.begin(), references.end()}});
    }
    Blob read(const std::string& name) override { return read_source(ask({Ask::Content, name}).path, limits_); }
    bool same_content(const std::string& one, const std::string& other) override {
        return answer<bool>({Ask::SameContent, one, {other}});
    }
    ImageFacts image_facts(const std::string& name) override { return answer<ImageFacts>({Ask::ImageFacts, name}); }
    TextureSettings image_settings() override { return answer<TextureSettings>({Ask::ImageSettings}); }
    Settings model_settings(const std::string& name) { return answer<Settings>({Ask::ModelSettings, name}); }

private:
    using Names = std::vector<std::string>;

    const Reply& ask(const Question& question) {
        const auto [entry, is_new] = replies_.try_emplace(encode(question));
        if (is_new) {
            send(channel_, std::optional(question));
            entry->second = receive<Reply>(channel_);
        }
        return entry->second;
    }

    template <class Answer>
    Answer answer(const Question& question) {
        return decode<Answer>(ask(question).answer).value();
    }

    const os::Channel& channel_;
    const Limits& limits_;
    std::map<std::string, Reply> replies_;
};

ImageFacts probe(const Job& job) {
    const Blob file = read_source(job.path, job.settings.limits);
    try {
        return {traits_of(read_image(file.bytes(), job.settings.limits), job.settings.texture)};
    } catch (const Failure& failure) {
        const bool other_kind = failure.code() == Code::TextureUnusable ||
                                (!is_image_name(job.id.source) && failure.code() == Code::FileKind);
        return {.fault = failure.what(), .damaged = !other_kind};
    }
}

Bytes cook_merged_set(const Job& job, Sources& sources, Diagnostics& diagnostics) {
    SetMerger merger(job.settings);
    for (const Member& member : job.members) {
        const Settings& own = member.settings;
        // Its warnings are said where it is cooked by itself.
        Diagnostics warnings(member.name);
        try {
            SourceScene scene = import_file(member.path, {member.name, sources, own.import, own.limits, warnings});
            prepare_source(scene, member.name, own, warnings);
            merger.add(std::move(scene), member.name, own);
        } catch (const Failure& failure) {
            throw Failure(failure.code(), failure.what(),
                          {failure.place().file.empty() ? member.name : failure.place().file, failure.place().line});
        }
    }
    const AnimationSettings settings = merger.settings();
    SourceScene merged = std::move(merger).finish(diagnostics);
    std::ignore = recentre(merged);
    return cook_set(merged, std::vector<float>(merged.nodes.size()), 0.0F, settings, job.settings.limits, diagnostics);
}

std::vector<Image> read_faces(const Job& job) {
    std::vector<Image> faces;
    faces.reserve(job.members.size());
    for (const Member& member : job.members) {
        try {
            const Limits& limits = job.settings.limits;
            const Image& face = faces.emplace_back(read_image(read_source(member.path, limits).bytes(), limits));
            if (face.width != face.height || face.width != faces.front().width) {
                fail(Code::FileMalformed, "it is {}×{}, and a cube's faces must be squares of one size; resize it",
                     face.width, face.height);
            }
        } catch (const Failure& failure) {
            throw Failure(failure.code(), failure.what(), {member.name});
        }
    }
    return faces;
}

std::vector<OutputFile> cook(const Job& job, const os::Channel& channel, Diagnostics& diagnostics, Run& run) {
    const Settings& settings = job.settings;
    const std::string& name = job.id.source;
    std::vector<OutputFile> files;
    if (job.id.kind == ActionKind::Probe) {
        run.facts = probe(job);
    } else if (job.id.kind == ActionKind::Texture) {
        Image image = read_image(read_source(job.path, settings.limits).bytes(), settings.limits);
        files.push_back({texture_name(name, job.id.use, job.arrangement),
                         cook_texture(std::move(image), job.id.use, settings.texture, settings.limits)});
    } else if (job.id.kind == ActionKind::Cube) {
        files.push_back(
            {name + std::string(cube_suffix), cook_cube(read_faces(job), settings.texture, settings.limits)});
    } else if (ParentSources sources(channel, settings.limits); job.id.kind == ActionKind::Set) {
        files.push_back({name + ".kanim", cook_merged_set(job, sources, diagnostics)});
    } else if (job.id.kind == ActionKind::Level) {
        const auto settings_of = [&sources](const std::string& model) { return sources.model_settings(model); };
        CookedLevel cooked = cook_level(as_text(read_source(job.path, settings.limits).bytes()),
                                        {name, settings.limits, sources, settings_of, diagnostics});
        run.textures = std::move(cooked.links.textures);
        run.needs = std::move(cooked.links.needs);
        files = std::move(cooked.files);
    } else {
        SourceScene scene = import_file(job.path, {name, sources, settings.import, settings.limits, diagnostics});
        CookedModel cooked = cook_model(std::move(scene), {name, settings, job.arrangement, sources, diagnostics});
        run.textures = std::move(cooked.textures);
        files = std::move(cooked.files);
    }
    run.measures = measure(files);
    return files;
}

void serve(const Job& job, const os::Channel& channel) {
    Diagnostics diagnostics(job.id.source);
    Run run;
    std::vector<OutputFile> files;
    if (!diagnostics.guard([&] { with_jobs(job.threads, [&] { files = cook(job, channel, diagnostics, run); }); })) {
        files.clear();
    }
    run.diagnostics = diagnostics.all();
    for (const OutputFile& file : files) {
        run.outputs.push_back({file.name, file.bytes.size(), hash_bytes(file.bytes)});
    }
    send(channel, std::optional<Question>());
    send(channel, run);
    for (const OutputFile& file : files) {
        channel.send(file.bytes);
    }
}

} // namespace

void serve_jobs() {
    const os::Channel channel = os::Channel::to_parent();
    try {
        while (true) {
            serve(receive<Job>(channel), channel);
        }
    } catch (const os::ChannelClosed&) {
        return;
    }
}

} // namespace kiln::pipeline
