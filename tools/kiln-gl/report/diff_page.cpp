// `kiln diff --html`.

#include "base/cooked_names.hpp"
#include "base/paths.hpp"
#include "cli/console.hpp"
#include "diff/comparison.hpp"
#include "diff/describe.hpp"
#include "files/source_kinds.hpp"
#include "kiln-gl/preview/fly_camera.hpp"
#include "kiln-gl/preview/picture_commands.hpp"
#include "kiln-gl/preview/picture_output.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"
#include "kiln-gl/preview/texture_picture.hpp"
#include "kiln-gl/preview/thumbnail.hpp"
#include "kiln-gl/report/html.hpp"
#include "kiln/names.hpp"
#include "kiln/offscreen.hpp"

namespace kiln::tool {
namespace {

using pipeline::Difference;

constexpr std::uint32_t picture_side = 256;

/// The pixels that differ are orange, over a dim copy of the later picture.
pipeline::Image changed_pixels(const pipeline::Image& before, pipeline::Image after) {
    for (std::size_t index = 0; index < after.texels.size(); ++index) {
        pipeline::Texel& texel = after.texels[index];
        int change = 0;
        for (std::size_t channel = 0; channel < texel.size(); ++channel) {
            change = std::max(change, std::abs(texel[channel] - before.texels[index][channel]));
        }
        const glm::vec3 dim(static_cast<float>(texel[0] + texel[1] + texel[2]) / 9);
        const glm::u8vec3 color(glm::mix(dim, {255, 140, 0}, std::min(static_cast<float>(change) / 24, 1.0F)));
        texel = {color.r, color.g, color.b, 255};
    }
    return after;
}

/// One of the two builds.
struct Side {
    Side(const std::string& argument, const PictureOptions& options)
        : tree(argument), assets(options.cook), opened(assets.open(argument, "")) {}

    [[nodiscard]] std::string name_of(const Difference& difference) const {
        return tree.is_single() ? opened.name : opened.folder + difference.name;
    }

    pipeline::CookedTree tree;
    OpenAssets assets;
    OpenAssets::Opened opened;
};

class DiffPictures {
public:
    DiffPictures(const PictureOptions& options, Side& later)
        : options_(options), light_(preview_lighting(options, later.assets)) {}

    /// One for each side, or none for a kind of file that has no picture.
    std::vector<pipeline::Image> of(const Difference& difference, std::span<Side* const> sides) {
        const std::optional<FileKind> kind = pipeline::kind_by_name(difference.name);
        std::vector<std::pair<ResourceCache*, Handle<Model>>> models;
        std::vector<pipeline::Image> pictures;
        std::optional<Camera> camera;
        for (Side* side : sides) {
            OpenAssets& assets = side->assets;
            const std::string name = side->name_of(difference);
            if (kind == FileKind::Model) {
                check_whole(assets, models.emplace_back(&assets.cache(), assets.load<Model>(name)).second);
            } else if (kind == FileKind::Texture) {
                pictures.push_back(texture_thumbnail(*assets.load<Texture>(name), picture_side));
            } else if (kind == FileKind::Level) {
                World world = assets.require(open_world(assets, name, options_, light_));
                const FlyCamera viewpoint(world, options_, glm::uvec2(picture_side));
                camera = camera.value_or(viewpoint.camera(glm::uvec2(picture_side)));
                assets.require(draw_world(renderer_, world, *camera, !viewpoint.began_far_off()));
                pictures.push_back(to_image(renderer_.read_picture()));
            }
        }
        return models.empty() ? pictures : model_thumbnails(renderer_, models, picture_side, light_);
    }

private:
    const PictureOptions& options_;
    Offscreen context_ = require(Offscreen::create());
    Renderer renderer_ = require(Renderer::create(level_settings(options_)));
    Environment light_;
};

std::string figures_of(const Difference& difference, const std::vector<pipeline::Image>& pictures) {
    std::string html;
    const auto add = [&html](const pipeline::Image& image, std::string_view caption) {
        html += fmt::format("<figure>{}<figcaption>{}</figcaption></figure>", image_element(image), caption);
    };
    for (std::size_t index = 0; index < pictures.size(); ++index) {
        add(pictures[index], index == 0 && difference.kind != Difference::Kind::Added ? "Before" : "After");
    }
    if (pictures.size() == 2 && pictures[0].width == pictures[1].width && pictures[0].height == pictures[1].height) {
        add(changed_pixels(pictures[0], pictures[1]), "Changed pixels");
    }
    return html;
}

std::string section_of(const Difference& difference, Side& before, Side& after, DiffPictures& pictures) {
    const bool is_added = difference.kind == Difference::Kind::Added;
    const bool is_removed = difference.kind == Difference::Kind::Removed;
    std::string html = fmt::format("<h2>{} <small>{}</small></h2>\n<ul>", markup_text(difference.name),
                                   is_added     ? "added"
                                   : is_removed ? "removed"
                                                : "changed");
    html += difference.outline.empty() ? "" : fmt::format("<li>{}</li>", markup_text(difference.outline));
    for (const pipeline::AssetChange& change : difference.changes) {
        html += fmt::format("<li>{}</li>", markup_text(change.text));
    }
    html += "</ul>\n";
    const std::array both = {&before, &after};
    try {
        html += figures_of(difference, pictures.of(difference, std::span(both).subspan(
                                                                   is_added ? 1 : 0, is_added || is_removed ? 1 : 2)));
    } catch (const pipeline::Failure& failure) {
        html += fmt::format(R"(<p class="error">It cannot be drawn: {}</p>)", markup_text(failure.what()));
    }
    return html + "\n";
}

/// Returns the differences, and after them a few models and levels for each changed file, which look different because
/// of it.
std::vector<Difference> with_users(std::vector<Difference> differences, const pipeline::CookedTree& tree) {
    constexpr std::size_t most_users = 4;
    std::set<std::string> changed;
    std::set<std::string> listed;
    for (const Difference& difference : differences) {
        listed.insert(difference.name);
        if (difference.kind == Difference::Kind::Changed) {
            changed.insert(difference.name);
        }
    }
    for (const FileKind kind : {FileKind::Model, FileKind::Level}) {
        std::map<std::string, std::size_t> users;
        const auto look_into = [&](const std::string& name) {
            // Any text of its description may be a reference.
            for (const pipeline::Json& value : pipeline::describe(require(tree.open(name))).flatten()) {
                const std::string used =
                    value.is_string() ? plain_name(resolve_reference(name, value.get<std::string>())).value_or("") : "";
                if (changed.contains(used) && users[used] < most_users && listed.insert(name).second) {
                    ++users[used];
                    differences.push_back({.name = name, .outline = "it uses " + used});
                }
            }
        };
        for (const std::string& name : tree.names()) {
            if (!changed.empty() && pipeline::kind_by_name(name) == kind && !listed.contains(name)) {
                pipeline::Diagnostics(name).guard([&] { look_into(name); });
            }
        }
    }
    return differences;
}

} // namespace

Status run_diff_page(const PictureOptions& options) {
    for (const std::string& argument : {options.earlier, options.file}) {
        if (pipeline::is_model_name(argument) || pipeline::is_level_name(argument) ||
            pipeline::is_image_name(argument)) {
            print_wrong_call(fmt::format("diff compares cooked files, and {} is a source; build it first", argument));
            return Status::WrongCall;
        }
    }
    Side before(options.earlier, options);
    Side after(options.file, options);
    if (before.tree.is_single() != after.tree.is_single()) {
        print_wrong_call("diff compares two builds or two files, and was given one of each");
        return Status::WrongCall;
    }
    const pipeline::Comparison comparison = compare(before.tree, after.tree);
    std::string body = fmt::format("<h1>Changed assets</h1>\n<p>{}</p>\n", markup_text(summary_of(comparison)));
    DiffPictures pictures(options, after);
    Console console;
    std::vector<Difference> shown = with_users(comparison.differences, after.tree);
    for (std::size_t index = 0; index < shown.size(); ++index) {
        Difference& difference = shown[index];
        console.show_progress(index, shown.size(), difference.name);
        if (after.tree.is_single()) {
            difference.name = pipeline::Path(difference.name).filename().string();
        }
        body += section_of(difference, before, after, pictures);
    }
    console.clear_progress();
    write_result(options.output, html_page("kiln diff", body));
    fmt::print("{}\n", summary_of(comparison));
    return comparison.differences.empty() ? Status::Success : Status::Failed;
}

} // namespace kiln::tool
