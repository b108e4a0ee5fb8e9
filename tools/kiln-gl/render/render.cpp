#include <cmath>

#include "base/cooked_names.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "kiln-gl/preview/channel_view.hpp"
#include "kiln-gl/preview/framing.hpp"
#include "kiln-gl/preview/picture_commands.hpp"
#include "kiln-gl/preview/picture_output.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"
#include "kiln-gl/preview/root_motion.hpp"
#include "kiln/offscreen.hpp"
#include "kiln/overlay.hpp"

namespace kiln::tool {
namespace {

using pipeline::Code;

bool shows_motion(const PictureOptions& options) {
    return options.sheet == Sheet::Frames || options.sheet == Sheet::Clips;
}

/// One picture of a sheet.
struct Cell {
    std::size_t lod = 0;
    float seconds = 0.0F;
    std::string caption;
    /// Its place in the subject's clips.
    std::size_t clip = 0;
};

/// The model in a scene of its own, with the clips that the options name.
class Subject {
public:
    Subject(const PictureOptions& options, OpenAssets& assets) : scene(assets.cache()) {
        const std::string name = assets.open_one(options.file, pipeline::model_suffix);
        model = assets.load<Model>(name);
        check_whole(assets, model);
        id = scene.add(model);
        pipeline::check_lod(*model, options.lod.value_or(0));
        if (options.lod && options.sheet == Sheet::Lods) {
            pipeline::fail(Code::CookedFile, "a sheet of LODs shows them all; leave out --lod");
        }
        if (!options.pose.any() && !shows_motion(options)) {
            return;
        }
        const auto own = assets.cache().load<AnimationSet>(pipeline::own_set_of(name));
        if (!options.pose.set && !own && own.error().code == ErrorCode::NotFound) {
            pipeline::fail(Code::CookedFile, "it has no clips of its own; give a set with --anim");
        }
        const Handle<AnimationSet> set =
            options.pose.set ? assets.load<AnimationSet>(assets.open_one(*options.pose.set, pipeline::set_suffix))
                             : assets.require(own);
        try {
            for (std::size_t index = 0; options.sheet == Sheet::Clips && index < set->clip_count(); ++index) {
                clips.push_back(set->clip(index));
            }
            if (clips.empty()) {
                clips = {pipeline::choose_clip(*set, options.pose.clip)};
            }
        } catch (const pipeline::Failure& failure) {
            throw pipeline::Failure(failure.code(), failure.what(), {options.pose.set.value_or(options.file)});
        }
        assets.require(scene.animator(id).bind(set, {"set", options.pose.retargeting(), options.pose.pairs_for(*set)}));
        is_in_place_ = shows_motion(options);
    }

    void show(const Cell& cell) {
        scene.set_lod(id, cell.lod);
        glm::vec3 velocity(0.0F);
        if (!clips.empty()) {
            const Clip& clip = clips[cell.clip];
            Animator& animator = scene.animator(id);
            animator.stop();
            require(animator.play(fmt::format("set/{}", clip.name), {.loop = false}));
            velocity = is_in_place_ ? root_velocity(animator) : velocity;
            animator.seek(std::isnan(cell.seconds) ? 0.0F : std::clamp(cell.seconds, 0.0F, clip.duration()));
        }
        update_in_place(scene, id, velocity, 0.0F);
    }

    Scene scene;
    Handle<Model> model;
    InstanceId id;
    std::vector<Clip> clips;

private:
    bool is_in_place_ = false;
};

std::vector<Cell> cells_of(const PictureOptions& options, const Subject& subject) {
    // The full model has no error to show.
    const std::size_t usual_lod = options.show == model_channels.back() ? 1 : 0;
    if (usual_lod >= subject.model->lod_count()) {
        pipeline::fail(pipeline::Code::CookedFile, "it has only one LOD, and so no error to show");
    }
    const std::size_t frames = options.frames.value_or(options.sheet == Sheet::Clips ? 1 : 12);
    std::vector<Cell> cells(options.sheet == Sheet::Lods ? subject.model->lod_count()
                            : shows_motion(options)      ? frames * subject.clips.size()
                                                         : 1,
                            {options.lod.value_or(usual_lod), options.pose.seconds.value_or(0.0F)});
    for (std::size_t index = 0; index < cells.size(); ++index) {
        Cell& cell = cells[index];
        if (options.sheet == Sheet::Lods) {
            const ModelLod lod = subject.model->lod(cell.lod = index);
            cell.caption = fmt::format("LOD {}{}\n{}", index, index == 0 ? "" : ", " + readable_length(lod.error),
                                       triangles_text(lod.triangles));
        } else if (shows_motion(options)) {
            const Clip& clip = subject.clips[cell.clip = index / frames];
            const bool is_named = options.sheet == Sheet::Clips;
            // A loop ends as it starts, so a sheet of clips has the middles of equal parts.
            const auto frame = static_cast<float>(index % frames);
            const float share = is_named ? (frame + 0.5F) / static_cast<float>(frames)
                                         : frame / static_cast<float>(std::max<std::size_t>(frames - 1, 1));
            cell.seconds = options.pose.seconds && is_named && frames == 1
                               ? std::min(*options.pose.seconds, clip.duration())
                               : share * clip.duration();
            cell.caption =
                is_named ? fmt::format("{}\n{:.2f} of {:.2f} s", pipeline::printable(pipeline::excerpt(clip.name)),
                                       cell.seconds, clip.duration())
                         : fmt::format("{:.2f} s", cell.seconds);
        }
    }
    return cells;
}

/// Room under each picture of a sheet for two lines of text, in pixels.
constexpr glm::vec2 caption_size(150.0F, 30.0F);

/// Columns and rows, so that a model that is `shape` times as wide as high is largest. Each run of `together` cells is
/// in one row.
glm::uvec2 grid_for(std::size_t cells, std::uint32_t together, glm::uvec2 size, float shape) {
    const auto count = static_cast<std::uint32_t>(cells);
    const auto height_in = [size, shape](glm::uvec2 grid) {
        const glm::vec2 cell(size / grid);
        return std::min(cell.x / shape, cell.y) * std::min(cell.x / caption_size.x, 1.0F);
    };
    glm::uvec2 best(together, count / together);
    for (std::uint32_t columns = 2 * together; columns <= count; columns += together) {
        const glm::uvec2 grid(columns, (count + columns - 1) / columns);
        best = height_in(grid) > height_in(best) ? grid : best;
    }
    if (height_in(best) == 0.0F) {
        pipeline::fail(Code::Limit, "{} pictures do not fit; give a larger --size", count);
    }
    return best;
}

Framing framing_of(const PictureOptions& options, Subject& subject, std::span<const Cell> cells, glm::uvec2 size) {
    // By the finest LOD, so that pictures of different ones can be compared.
    subject.show({0, cells.front().seconds});
    Framing framing(view_angles(options, subject.scene, subject.id), size);
    for (const Cell& cell : cells.first(shows_motion(options) ? cells.size() : 1)) {
        subject.show({.seconds = cell.seconds, .clip = cell.clip});
        framing.add(subject.scene, subject.id);
    }
    return framing;
}

/// As large as fits under a cell that wide, in a colour that shows on the backdrop.
TextStyle caption_style(std::span<const Cell> cells, std::uint32_t width, const glm::vec4& backdrop) {
    constexpr float letter_width = 0.56F;
    std::size_t longest = 1;
    for (const Cell& cell : cells) {
        const std::size_t first = std::min(cell.caption.find('\n'), cell.caption.size());
        longest = std::max({longest, first + 1, cell.caption.size() - first});
    }
    const float fitting = static_cast<float>(width) / (letter_width * static_cast<float>(longest));
    const bool on_light = glm::dot(glm::vec3(backdrop), {0.2126F, 0.7152F, 0.0722F}) > 0.25F;
    return {std::min(caption_size.y / 2 - 1, fitting), {glm::vec3(on_light ? 0.0F : 1.0F), 1.0F}, !on_light};
}

} // namespace

Status run_render(const PictureOptions& options) {
    const Offscreen context = require(Offscreen::create());
    Renderer renderer = require(Renderer::create(render_settings(options)));
    OpenAssets assets(options.cook);
    Subject subject(options, assets);
    const Environment light = preview_lighting(options, assets);
    const std::vector<Cell> cells = cells_of(options, subject);
    const glm::uvec2 size = options.size.value_or(glm::uvec2(1024, 768));
    const bool is_sheet = options.sheet != Sheet::None;
    const auto together = static_cast<std::uint32_t>(options.sheet == Sheet::Clips ? options.frames.value_or(1) : 1);
    const glm::uvec2 grid =
        is_sheet ? grid_for(cells.size(), together, size, framing_of(options, subject, cells, size).shape())
                 : glm::uvec2(1);
    const glm::uvec2 cell_size = size / grid;
    const auto caption_height = static_cast<std::uint32_t>(caption_size.y);
    const glm::vec4 backdrop = light.backdrop.value_or(glm::vec4(0, 0, 0, 1));
    const TextStyle style = caption_style(cells, cell_size.x, backdrop);
    constexpr float least_legible = 8.0F;
    const bool has_captions = is_sheet && cell_size.y >= 3 * caption_height && style.size >= least_legible;
    const glm::uvec2 drawn_size = cell_size - glm::uvec2(0, has_captions ? caption_height : 0);
    const Camera camera = framing_of(options, subject, cells, drawn_size).camera();

    pipeline::Image sheet{size.x, size.y, {}, {}};
    FrameStats sums;
    const auto corner_of = [&](std::uint32_t index) { return glm::uvec2(index % grid.x, index / grid.x) * cell_size; };
    if (has_captions) {
        Scene empty(assets.cache());
        require(renderer.draw(empty, {.size = size}, {.backdrop = backdrop}));
        Overlay captions = require(Overlay::create({.reference_height = 0.0F}));
        captions.begin({.size = size});
        for (std::uint32_t index = 0; index < cells.size(); ++index) {
            const glm::vec2 under(corner_of(index) + glm::uvec2(drawn_size.x / 2, drawn_size.y));
            captions.label({Anchor::Top, {}, under}, cells[index].caption, style);
        }
        require(renderer.draw(captions));
        sheet = to_image(renderer.read_picture());
    }
    ChannelView channel(assets.cache(), options.show);
    for (std::uint32_t index = 0; index < cells.size(); ++index) {
        subject.show(cells[index]);
        channel.draw(renderer, subject.scene, subject.id, cells[index].lod, camera, light);
        add_counts(renderer.stats(), sums);
        const pipeline::Image cell = to_image(renderer.read_picture());
        sheet.texels.resize(std::size_t{size.x} * size.y, cell.texels.front());
        paste(cell, corner_of(index), sheet);
    }
    write_picture(options, assets, sheet, sums);
    return Status::Success;
}

} // namespace kiln::tool
