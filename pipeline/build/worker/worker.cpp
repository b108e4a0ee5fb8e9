#include "build/worker/worker.hpp"

#include <map>

#include "base/cooked_names.hpp"
#include "base/parallel.hpp"
#include "build/gates.hpp"
#include "build/worker/protocol.hpp"
#include "cook/animation/cook_set.hpp"
#include "cook/animation/merge_sets.hpp"
#include "cook/level/cook_level.hpp"
#include "cook/model/cook_model.hpp"
#include "cook/scene/prepare.hpp"
#include "cook/texture/cook_texture.hpp"
#include "cook/texture/cube/cook_cube.hpp"
#include "files/source_kinds.hpp"
#include "import/import.hpp"
#include "import/obj/library_cache.hpp"
#include "os/whole_files.hpp"

namespace kiln::pipeline {
namespace {

/// Passes each question on to the build, once. One thread uses it at a time.
class ParentSources : public Sources {
public:
    ParentSources(const os::Channel& channel, const Limits& limits) : channel_(channel), limits_(limits) {}

    std::vector<std::string> find_at(std::string_view reference, const std::string& holder) override {
        return answer<SearchAnswer>({Ask::FindAt, holder, {std::string(reference)}}).names;
    }
    FoundFile find_file(std::string_view reference, const std::string& holder) override {
        return search({Ask::FindFile, holder, {std::string(reference)}}, Ask::FileRival);
    }
    FoundFile find_image(std::span<const std::string> references, const std::string& holder) override {
        return search({Ask::FindImage, holder, {references.begin(), references.end()}}, Ask::ImageRival);
    }
    Hash content_hash(const std::string& name) override { return answer<Hash>({Ask::Content, name}); }
    Blob read(const std::string& name) override { return read_source(ask({Ask::Content, name}).path, limits_); }
    bool same_content(const std::string& one, const std::string& other) override {
        return answer<bool>({Ask::SameContent, one, {other}});
    }
    ImageFacts image_facts(const std::string& name) override { return answer<ImageFacts>({Ask::ImageFacts, name}); }
    TextureSettings image_settings() override { return answer<TextureSettings>({Ask::ImageSettings}); }
    ClipFiles clip_files(std::vector<std::string> entries) {
        return answer<ClipFiles>({Ask::ClipFiles, "", std::move(entries)});
    }
    Settings model_settings(const std::string& name) { return answer<Settings>({Ask::ModelSettings, name}); }

private:
    FoundFile search(Question question, Ask for_rival) {
        const auto found = answer<SearchAnswer>(question);
        question.ask = for_rival;
        return {found.names.empty() ? "" : found.names.front(),
                found.names.size() > 1 ? answer<std::string>(question) : "", found.other_model};
    }

    const Reply& ask(const Question& question) {
        const auto [entry, is_new] = replies_.try_emplace(encode(question));
        if (is_new) {
            send(channel_, Message{question});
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

/// A job's settings, with what is worth working out once for all the jobs that have them.
struct SettingsSlot {
    Settings settings;
    GlobIndex material_patterns;
};

/// The cooking of one job.
class JobRunner {
public:
    JobRunner(const Job& job, const SettingsSlot& slot, obj::LibraryCache& libraries, const os::Channel& channel)
        : job_(job), slot_(slot), settings_(slot.settings), libraries_(libraries), channel_(channel) {}

    /// Cooks the job, and sends the result to the build.
    void serve() {
        if (!diagnostics_.guard([this] { with_jobs(job_.threads, [this] { cook(); }); })) {
            files_.clear();
        }
        run_.diagnostics = diagnostics_.all();
        for (const OutputFile& file : files_) {
            run_.outputs.push_back({file.name, file.bytes.size(), hash_bytes(file.bytes)});
        }
        send(channel_, Message());
        send(channel_, run_);
        for (const OutputFile& file : files_) {
            channel_.send(file.bytes);
        }
    }

private:
    void begin_step(std::string_view step) const { send(channel_, Message{.step = std::string(step)}); }
    [[nodiscard]] StepListener step_listener() const {
        return [this](std::string_view step) { begin_step(step); };
    }

    [[nodiscard]] TextureWarning texture_warning() {
        return [this](std::string message) { diagnostics_.warn(Code::FeatureDropped, std::move(message)); };
    }

    void cook() {
        switch (job_.id.kind) {
            case ActionKind::Probe:
                probe();
                break;
            case ActionKind::Texture:
                cook_image();
                break;
            case ActionKind::Cube:
                cook_faces();
                break;
            case ActionKind::Set:
                cook_merged_set();
                break;
            case ActionKind::Level:
                cook_level_file();
                break;
            default:
                cook_model_file();
        }
        run_.measures = measure(files_);
    }

    void probe() {
        begin_step("examining the image");
        const Blob file = read_source(job_.path, settings_.limits);
        try {
            Image image = read_image(file.bytes(), settings_.limits);
            run_.facts = {.size = {image.width, image.height}, .has_floats = !image.floats.empty()};
            run_.facts.traits = traits_of(std::move(image), settings_.texture);
        } catch (const Failure& failure) {
            const bool other_kind =
                failure.code() == Code::TextureUnusable || (!is_image_name(name_) && failure.code() == Code::FileKind);
            run_.facts = {.fault = failure.what(), .damaged = !other_kind};
        }
    }

    void cook_image() {
        begin_step("decoding the image");
        Image image = read_image(read_source(job_.path, settings_.limits).bytes(), settings_.limits);
        begin_step("encoding the texture");
        files_.push_back(
            {texture_name(name_, job_.id.use, job_.arrangement),
             cook_texture(std::move(image), job_.id.use, settings_.texture, settings_.limits, texture_warning())});
    }

    void cook_faces() {
        begin_step("decoding the faces");
        std::vector<Image> faces;
        faces.reserve(job_.members.size());
        for (const Member& member : job_.members) {
            try {
                const Limits& limits = settings_.limits;
                const Image& face = faces.emplace_back(read_image(read_source(member.path, limits).bytes(), limits));
                if (job_.members.size() == 1 && face.width / 2 != face.height) {
                    fail(Code::FileMalformed,
                         "it is {}×{}, and a panorama must be twice as wide as it is high; a cube needs one "
                         "equirectangular image, or six faces",
                         face.width, face.height);
                }
                if (job_.members.size() > 1 && (face.width != face.height || face.width != faces.front().width)) {
                    fail(Code::FileMalformed, "it is {}×{}, and a cube's faces must be squares of one size; resize it",
                         face.width, face.height);
                }
            } catch (const Failure& failure) {
                throw Failure(failure.code(), failure.what(), {member.name});
            }
        }
        begin_step("encoding the texture");
        files_.push_back({cooked_name(name_, cube_suffix),
                          cook_cube(std::move(faces), settings_.texture, settings_.limits, texture_warning())});
    }

    void cook_merged_set() {
        SetMerger merger(settings_);
        std::set<std::string> matched;
        for (const Member& member : job_.members) {
            begin_step("importing " + member.name);
            const Settings& own = member.settings;
            // Its warnings are said where it is cooked by itself.
            Diagnostics warnings(member.name);
            try {
                SourceScene scene =
                    import_file(member.path, {member.name, sources_, own.import, own.limits, warnings, &libraries_});
                prepare_source(scene, member.name, own, warnings);
                const AnimationSettings& rule = own.animation.retarget.empty() ? settings_.animation : own.animation;
                if (std::optional<RetargetModel> model = import_retarget_model(rule.retarget)) {
                    scene = retarget_clips(scene, *std::move(model), rule.joint_map);
                }
                matched.merge(scene.matched_patterns);
                merger.add(std::move(scene), member.name, own);
            } catch (const Failure& failure) {
                const Place& place = failure.place();
                throw Failure(failure.code(), failure.what(),
                              {place.file.empty() ? member.name : place.file, place.line});
            }
        }
        begin_step("compressing clips");
        const AnimationSettings animation = merger.settings();
        SourceScene merged = std::move(merger).finish(diagnostics_);
        matched.merge(merged.matched_patterns);
        run_.matched_patterns.assign(matched.begin(), matched.end());
        std::ignore = recentre(merged);
        files_.push_back({cooked_name(name_, set_suffix), cook_set(merged, std::vector<float>(merged.nodes.size()),
                                                                   0.0F, animation, settings_.limits, diagnostics_)});
    }

    void cook_level_file() {
        begin_step("reading the level");
        const auto settings_of = [this](const std::string& model) { return sources_.model_settings(model); };
        CookedLevel cooked =
            cook_level(as_text(read_source(job_.path, settings_.limits).bytes()),
                       {name_, settings_.limits, sources_, settings_of, diagnostics_, step_listener()});
        run_.textures = std::move(cooked.links.textures);
        run_.needs = std::move(cooked.links.needs);
        files_ = std::move(cooked.files);
    }

    /// Returns the prepared scene of a file that the setting `key` names.
    SourceScene import_named_file(const ClipFiles::File& file, std::string_view key) {
        const auto& [name, own] = file;
        begin_step("importing " + name);
        // Its warnings are said where it is cooked by itself.
        Diagnostics warnings(name);
        try {
            SourceScene scene = import_scene(sources_.read(name).bytes(),
                                             {name, sources_, own.import, own.limits, warnings, &libraries_});
            prepare_source(scene, name, own, warnings);
            return scene;
        } catch (const Failure& failure) {
            fail(failure.code(), "{}, which is in {}, cannot be read: {}", name, key, failure.what());
        }
    }

    std::optional<RetargetModel> import_retarget_model(const std::string& entry) {
        const ClipFiles found = entry.empty() ? ClipFiles() : sources_.clip_files({entry});
        if (!found.unmatched.empty() || found.files.size() > 1) {
            fail(Code::Config, "retarget_to = '{}' must name one model file; give its path from the source folder",
                 entry);
        }
        if (found.files.empty()) {
            return std::nullopt;
        }
        return RetargetModel{found.files[0].name, import_named_file(found.files[0], "retarget_to")};
    }

    /// Returns the skeletons and clips of the files in `lod_clips`.
    std::vector<SourceScene> import_clip_files() {
        const ClipFiles found = sources_.clip_files(settings_.mesh.lods.clips);
        if (!found.unmatched.empty()) {
            fail(Code::Config,
                 "'{}' in lod_clips matches no set and no model file; give a set's name, a pattern from the source "
                 "folder, or a path from the model's folder",
                 found.unmatched.front());
        }
        std::vector<SourceScene> scenes;
        for (const ClipFiles::File& file : found.files) {
            SourceScene scene = import_named_file(file, "lod_clips");
            scenes.push_back({.nodes = std::move(scene.nodes), .clips = std::move(scene.clips)});
        }
        begin_step("cooking meshes");
        return scenes;
    }

    void cook_model_file() {
        begin_step("importing");
        SourceScene scene =
            import_file(job_.path, {name_, sources_, settings_.import, settings_.limits, diagnostics_, &libraries_});
        CookedModel cooked = cook_model(
            std::move(scene), {name_, settings_, job_.arrangement, sources_, diagnostics_, job_.private_textures,
                               &slot_.material_patterns, step_listener(), [this] { return import_clip_files(); },
                               [this] { return import_retarget_model(settings_.animation.retarget); }});
        run_.textures = std::move(cooked.textures);
        run_.matched_patterns.assign(cooked.matched_patterns.begin(), cooked.matched_patterns.end());
        files_ = std::move(cooked.files);
    }

    const Job& job_;
    const SettingsSlot& slot_;
    const Settings& settings_;
    obj::LibraryCache& libraries_;
    const os::Channel& channel_;
    const std::string& name_ = job_.id.source;
    ParentSources sources_{channel_, settings_.limits};
    Diagnostics diagnostics_{name_};
    Run run_;
    std::vector<OutputFile> files_;
};

} // namespace

void serve_jobs() {
    const os::Channel channel = os::Channel::to_parent();
    std::array<SettingsSlot, settings_slots> slots;
    obj::LibraryCache libraries;
    try {
        while (true) {
            auto job = receive<Job>(channel);
            SettingsSlot& slot = slots.at(job.settings_slot);
            if (job.new_settings) {
                slot.settings = *std::move(job.new_settings);
                slot.material_patterns = GlobIndex(slot.settings.scene.materials, &MaterialRule::match);
            }
            JobRunner(job, slot, libraries, channel).serve();
        }
    } catch (const os::ChannelClosed&) {
        return;
    }
}

} // namespace kiln::pipeline
