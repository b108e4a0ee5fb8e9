#include <map>
#include <set>

#include "base/cooked_names.hpp"
#include "base/paths.hpp"
#include "build/output_folder.hpp"
#include "cli/console.hpp"
#include "files/cooked_tree.hpp"
#include "kiln-gl/preview/picture_commands.hpp"
#include "kiln-gl/preview/picture_output.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"
#include "kiln-gl/preview/size_text.hpp"
#include "kiln-gl/preview/texture_picture.hpp"
#include "kiln-gl/preview/thumbnail.hpp"
#include "kiln-gl/report/html.hpp"
#include "kiln-gl/report/report_page.hpp"
#include "kiln/offscreen.hpp"
#include "os/filesystem.hpp"

namespace kiln::tool {
namespace {

constexpr std::uint32_t thumbnail_side = 96;

/// Of a build's folder, or of one inside it.
std::vector<BuildMessage> messages_of(const pipeline::Path& folder) {
    const std::optional<pipeline::Path> build =
        pipeline::os::is_folder(folder) ? pipeline::build_around(folder) : std::nullopt;
    if (!build || pipeline::os::is_same_file(*build, folder)) {
        return load_messages(folder);
    }
    const std::string start = pipeline::os::relative_path(folder, *build).string() + "/";
    std::vector<BuildMessage> messages = load_messages(*build);
    std::erase_if(messages, [&start](const BuildMessage& message) { return !message.file.starts_with(start); });
    for (BuildMessage& message : messages) {
        message.file.erase(0, start.size());
    }
    return messages;
}

/// Makes the rows of a build's files.
class RowBuilder {
public:
    explicit RowBuilder(const PictureOptions& options)
        : assets_(options.cook),
          folder_(assets_.open(options.file, pipeline::model_suffix).folder),
          light_(preview_lighting(options, assets_)) {
        if (options.no_thumbnails) {
            return;
        }
        context_ = require(Offscreen::create().map_error([](Error error) {
            error.cause += "; or pass --no-thumbnails";
            return error;
        }));
        renderer_ = require(Renderer::create(render_settings(options)));
    }

    /// A model's meshes count with it.
    [[nodiscard]] bool has_counted(const std::string& name) const { return counted_.contains(folder_ + name); }

    void describe(const Blob& file, ReportRow& row) {
        const std::optional<FileKind> kind = pipeline::kind_by_name(row.name);
        row.kind = kind ? to_string(*kind) : "file";
        row.bytes = file.bytes().size();
        if (kind == FileKind::Model) {
            describe_model(row);
        } else if (kind == FileKind::AnimationSet) {
            describe_set(require(AnimationSet::open(file)), row);
        } else if (kind == FileKind::Level) {
            const Level level = require(Level::open(file));
            row.details = {fmt::format("{} of {}, {}", counted(level.count(LevelList::Placements), "placement"),
                                       counted(level.count(LevelList::Objects), "object"),
                                       counted(level.count(LevelList::Rooms), "room"))};
        } else if (kind == FileKind::Texture) {
            const Texture texture = require(Texture::open(file));
            row.details = texture_facts(texture);
            row.thumbnail = renderer_ ? image_element(texture_thumbnail(texture, thumbnail_side)) : "";
        }
    }

private:
    static void describe_set(const AnimationSet& set, ReportRow& row) {
        row.details = {fmt::format("{}, {}", counted(set.clip_count(), "clip"), counted(set.joint_count(), "joint"))};
        row.details.reserve(set.clip_count() + 1);
        for (std::size_t index = 0; index < set.clip_count(); ++index) {
            const Clip clip = set.clip(index);
            row.details.push_back(
                fmt::format("{}: {:.2f} s, {}", clip.name, clip.duration(), readable_size(clip.data.size_bytes())));
        }
    }

    void describe_model(ReportRow& row) {
        const Handle<Model> model = assets_.load<Model>(folder_ + row.name);
        row.details = {size_text(model->bounds()) + ", " + counted(model->material_count(), "material")};
        row.details.reserve(model->lod_count() + 1);
        row.triangles.reserve(model->lod_count());
        for (std::size_t index = 0; index < model->lod_count(); ++index) {
            const ModelLod lod = model->lod(index);
            row.triangles.push_back(lod.triangles);
            row.details.push_back(
                fmt::format("LOD {}: {}, error {}", index, triangles_text(lod.triangles), readable_length(lod.error)));
        }
        for (std::size_t index = 0; index < model->mesh_count(); ++index) {
            const std::string name = resolve_reference(folder_ + row.name, model->mesh(index).path);
            const std::size_t bytes = assets_.require(assets_.cache().load_mesh(model, index))->file().bytes().size();
            row.bytes += counted_.insert(name).second ? bytes : 0;
        }
        check_whole(assets_, model);
        if (renderer_) {
            const std::array one = {std::pair(&assets_.cache(), model)};
            row.thumbnail = image_element(model_thumbnails(*renderer_, one, thumbnail_side, light_).front());
        }
    }

    OpenAssets assets_;
    std::string folder_;
    Environment light_;
    std::optional<Offscreen> context_;
    std::optional<Renderer> renderer_;
    std::set<std::string> counted_;
};

} // namespace

Status run_report(const PictureOptions& options) {
    const pipeline::CookedTree tree(options.file);
    std::vector<std::string> names = tree.names();
    const std::vector<BuildMessage> messages = messages_of(options.file);
    if (tree.is_single() || (messages.empty() && std::none_of(names.begin(), names.end(), pipeline::kind_by_name))) {
        pipeline::fail(pipeline::Code::CookedFile,
                       "it is not a build's output; name the folder of 'kiln build -o', or a pack");
    }
    std::sort(names.begin(), names.end(), [](const std::string& left, const std::string& right) {
        return left.ends_with(pipeline::mesh_suffix) != right.ends_with(pipeline::mesh_suffix)
                   ? right.ends_with(pipeline::mesh_suffix)
                   : left < right;
    });
    RowBuilder row_builder(options);
    std::map<std::string, ReportRow> by_name;
    Console console;
    Status status = Status::Success;
    for (std::size_t index = 0; index < names.size(); ++index) {
        const std::string& name = names[index];
        if (row_builder.has_counted(name) ||
            pipeline::normal_path(pipeline::Path(options.file) / name) == pipeline::normal_path(options.output)) {
            continue;
        }
        console.show_progress(index, names.size(), name);
        ReportRow& row = by_name[name] = {name};
        pipeline::Diagnostics diagnostics(name);
        if (!diagnostics.guard([&] { row_builder.describe(require(tree.open(name)), row); })) {
            console.print(diagnostics.all().front());
            add_messages(name, diagnostics.all(), row.messages);
            hide_folders({options.file}, row.messages);
            status = Status::Failed;
        }
    }
    console.clear_progress();
    std::vector<BuildMessage> general;
    for (const BuildMessage& message : messages) {
        (message.file.empty()
             ? general
             : by_name.try_emplace(message.file, ReportRow{message.file, "failed"}).first->second.messages)
            .push_back(message);
    }
    std::vector<ReportRow> rows;
    rows.reserve(by_name.size());
    for (auto& named : by_name) {
        rows.push_back(std::move(named.second));
    }
    write_result(options.output, report_page(pipeline::normal_path(options.file).filename().string(), rows, general));
    return status;
}

} // namespace kiln::tool
