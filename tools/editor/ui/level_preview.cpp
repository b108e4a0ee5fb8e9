#include "editor/ui/level_preview.hpp"

#include "base/cooked_names.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "build/level_plan.hpp"
#include "cook/level/level_file.hpp"
#include "cook/level/linking.hpp"
#include "cook/shadows/baking.hpp"
#include "cook/texture/cook_texture.hpp"
#include "editor/document/arranging.hpp"
#include "level/level_warnings.hpp"

namespace kiln::tool {

namespace {

/// After the level's name, for a heightmap that stands in until the world is given the document's heights.
constexpr std::string_view stand_in_suffix = ".stand-in";

} // namespace

LevelPreview::LevelPreview(const PictureOptions& options, const pipeline::Path& root, const editing::Document& document)
    : document_(document),
      search_({.root = root}),
      assets_(options.cook),
      made_(std::make_shared<MemoryFiles>()),
      folder_(open(options, root)) {
    made_->put(fmt::format("{}{}{}{}", folder_, document.file().name, stand_in_suffix,
                           pipeline::suffix_for(pipeline::TextureUse::Height)),
               pipeline::cook_texture({1, 1, {pipeline::Texel()}}, pipeline::TextureUse::Height, {}, {}));
    assets_.mounts().add(made_);
    show(document.level());
    bake();
}

std::string LevelPreview::open(const PictureOptions& options, const pipeline::Path& root) {
    std::ignore = linked(document_.level());
    needs_cooking_ = false;
    const auto adjust = [this](pipeline::Plan& plan) {
        pipeline::drop_levels(plan);
        const std::scoped_lock lock(mutex_);
        for (const auto& [request, path] : images_) {
            plan.images.push_back({{path, request.first}, request.second});
        }
    };
    const auto used = [this] {
        const std::scoped_lock lock(mutex_);
        return used_;
    };
    return assets_.open_tree(root, {adjust, used}, options.output).folder;
}

pipeline::SourceLevel LevelPreview::linked(pipeline::SourceLevel level) {
    const pipeline::SourceFile& file = document_.file();
    pipeline::Diagnostics diagnostics(std::string(pipeline::file_name_of(file.name)));
    warn_of_likely_mistakes(level, diagnostics);
    if (document_.splat(level) != nullptr) {
        level.terrain->splat = {};
    }
    if (level.terrain) {
        level.terrain->heightmap = {.file = file.name + std::string(stand_in_suffix)};
    }
    std::map<std::string, std::string> paths;
    const auto find = [&](const std::string& path) {
        const std::vector<pipeline::SourceFile> found = search_.find_at(path, file);
        std::for_each(found.begin(), found.end(),
                      [&paths](const pipeline::SourceFile& one) { paths[one.name] = one.path; });
        return pipeline::names_of(found);
    };
    const pipeline::Links links = link_level(level, find, diagnostics);
    errors_.resize(diagnostics.all().size());
    std::transform(diagnostics.all().begin(), diagnostics.all().end(), errors_.begin(),
                   [](const pipeline::Diagnostic& diagnostic) { return to_string(diagnostic); });
    const std::scoped_lock lock(mutex_);
    std::set<std::string> used;
    for (const pipeline::TextureRequest& request : links.textures) {
        needs_cooking_ |= images_.emplace(std::pair(request.image, request.use), paths.at(request.image)).second;
        used.insert(request.image);
    }
    std::ranges::transform(links.needs, std::inserter(used, used.end()), &pipeline::Need::source);
    needs_cooking_ |= std::exchange(used_, used) != used;
    return level;
}

void LevelPreview::leave_out_what_fails(pipeline::SourceLevel& level) {
    const auto load = [this]<class Resource>(const pipeline::NamedReference& mention, std::string_view suffix,
                                             Handle<Resource>& handle) {
        if (!mention.file.empty()) {
            const auto loaded = assets_.cache().load<Resource>(folder_ + mention.file + std::string(suffix));
            handle = loaded.value_or(Handle<Resource>());
            if (!loaded) {
                errors_.push_back(pipeline::printable(fmt::format("'{}' has not been cooked", mention.text)));
            }
        }
    };
    std::vector<Handle<Model>> models(level.objects.size());
    models_.clear();
    for (std::size_t index = 0; index < models.size(); ++index) {
        pipeline::NamedReference& model = level.objects[index].model;
        load(model, pipeline::model_suffix, models[index]);
        model.file = models[index] ? model.file : "missing";
        models_[level.objects[index].name] = models[index];
    }
    for (pipeline::SourcePlacement& placement : level.placements) {
        if (placement.object.entry && !models[*placement.object.entry]) {
            placement.object.entry.reset();
        }
    }
    for (pipeline::SourceEmitter& emitter : level.emitters) {
        const auto object = emitter.on.entry ? level.placements[*emitter.on.entry].object.entry : std::nullopt;
        if (!emitter.tag.text.empty() && !(object && models[*object]->find_tag(emitter.tag.text))) {
            errors_.push_back(
                pipeline::printable(fmt::format("'{}' has no tag '{}'", emitter.on.text, emitter.tag.text)));
            emitter.tag = {};
        }
    }
    Handle<Texture> cube;
    load(level.sky.cube_name, pipeline::cube_suffix, cube);
    level.sky.cube_name = cube ? level.sky.cube_name : pipeline::NamedReference();
}

Handle<Model> LevelPreview::model_of(const std::string& object) const {
    const auto found = models_.find(object);
    return found != models_.end() ? found->second : Handle<Model>();
}

void LevelPreview::show(const pipeline::SourceLevel& level) {
    constexpr float emitters_head_start = 3.0F;
    const std::optional<Terrain> terrain = document_.terrain(level);
    pipeline::SourceLevel shown = linked(level);
    leave_out_what_fails(shown);
    if (std::exchange(needs_cooking_, false)) {
        watcher_.force();
    }
    const std::string name = folder_ + document_.file().name + std::string(pipeline::level_suffix);
    pipeline::Bytes bytes = write_level(shown, document_.file().name, terrain ? &*terrain : nullptr,
                                        has_shadows_ && terrain && level.terrain->shadows, {});
    Result<World> world = Level::open(Blob::from_vector(std::move(bytes), name)).and_then([&](const Level& cooked) {
        return World::load(assets_.cache(), cooked, name);
    });
    if (!world) {
        errors_.push_back(pipeline::printable(assets_.in_users_terms(world.error()).message()));
        return;
    }
    world_ = *std::move(world);
    if (terrain) {
        world_.set_terrain(*terrain, painted_ground(document_.splat(level)));
    }
    world_.update(emitters_head_start);
}

std::shared_ptr<const Surface> LevelPreview::painted_ground(const editing::Raster* splat) {
    if (splat == nullptr) {
        return nullptr;
    }
    if (shown_splat_ != *splat) {
        splat_ = pipeline::require(DynamicTexture::create(splat->size().x, splat->size().y, false));
        pipeline::require(splat_->set_texels(editing::to_bytes(splat->values())));
        shown_splat_ = *splat;
    }
    auto ground = std::make_shared<Surface>(world_.terrain_surface());
    ground->textures[Ground::splat_texture].dynamic = splat_;
    return ground;
}

void LevelPreview::show_part(editing::RasterKind kind, const editing::RasterPart& part) {
    if (part.values.empty()) {
        return;
    }
    if (kind == editing::RasterKind::Heights) {
        pipeline::require(world_.set_heights(part.region, part.values));
    } else if (splat_ && splat_->set_texels(part.region, editing::to_bytes(part.values))) {
        shown_splat_.reset();
    }
}

void LevelPreview::show_moved(const pipeline::SourceLevel& level, const editing::Selection& ids) {
    if (std::any_of(ids.begin(), ids.end(),
                    [](editing::EntryId id) { return id.section != editing::Section::Placement; })) {
        show(level);
        return;
    }
    for (const editing::EntryId id : ids) {
        world_.scene().set_transform(world_.instance(id.index), editing::place_of(level, id, world_.terrain()).value());
    }
}

bool LevelPreview::poll() {
    bool changed = !watcher_.poll().changed.empty();
    if (is_baking() && baking_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        try {
            made_->put(folder_ + document_.file().name + std::string(pipeline::shadows_suffix), baking_.get());
            assets_.cache().reload();
            changed = has_shadows_ = true;
        } catch (const pipeline::Failure& failure) {
            errors_.push_back(pipeline::printable(fmt::format("the shadows were not baked: {}", failure.what())));
            baked_revision_.reset();
        }
    }
    return changed;
}

void LevelPreview::bake() {
    const std::optional<Terrain> terrain = document_.terrain();
    if (is_baking() || !terrain || !document_.level().terrain->shadows) {
        return;
    }
    pipeline::SourceLevel level = linked(document_.level());
    leave_out_what_fails(level);
    baked_revision_ = document_.revision();
    baking_ = std::async(std::launch::async, [this, level = std::move(level), terrain] {
        const auto open = [this](const std::string& name) {
            return assets_.require(assets_.mounts().open(folder_ + name)).blob;
        };
        return pipeline::bake_shadows(level, *terrain, open, {}, stop_.get_token());
    });
}

} // namespace kiln::tool
