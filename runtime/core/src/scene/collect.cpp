// From instances to a draw list. Instances are counted into buckets, so that only the buckets' parts are sorted.

#include <algorithm>
#include <atomic>
#include <cmath>

#include "kernels.hpp"
#include "scene/draw_storage.hpp"
#include "scene/state.hpp"
#include "vectors.hpp"

namespace kiln {
namespace {

using detail::Instances;
using detail::Look;
using detail::LookPart;
using detail::Shape;
using Bucket = DrawList::Storage::Bucket;
using Piece = DrawList::Storage::Piece;
using Kind = Instances::Kind;

class Collector {
public:
    Collector(Scene::State& scene, DrawList::Storage& list) : scene_(scene), instances_(scene.instances), list_(list) {
        const std::scoped_lock lock(scene.mutex);
        // While another view is being collected, the scene must stay as it is.
        if (scene.collecting == 0) {
            scene.catch_up();
        }
        ++scene.collecting;
        list.round = ++scene.collection;
    }
    Collector(const Collector&) = delete;
    Collector& operator=(const Collector&) = delete;
    ~Collector() {
        const std::scoped_lock lock(scene_.mutex);
        --scene_.collecting;
    }

    void run(const View& view, std::span<const std::uint32_t> in_view) {
        start();
        list_.visible = in_view.size();
        choose_lods(view, in_view);
        sort_into_buckets(in_view);
        for (std::uint32_t bucket = 0; bucket < list_.buckets.size(); ++bucket) {
            if (list_.buckets[bucket].count > 0) {
                add_pieces(bucket);
            }
        }
        // By the parts' order after that, so that equal scenes give equal lists.
        std::sort(list_.pieces.begin(), list_.pieces.end(),
                  [](const Piece& left, const Piece& right) { return std::is_lt(compare(left, right)); });
        add_materials();
        add_bones();
        add_batches();
        add_previous_values();
        finish();
    }

private:
    static std::strong_ordering compare_batches(const Piece& left, const Piece& right) {
        const auto key = [](const Piece& piece) {
            return std::tuple(piece.mesh.id, piece.part->part.mesh_lod, piece.mirrored, piece.part->part.skin >= 0,
                              piece.morphed);
        };
        const std::strong_ordering order = key(left) <=> key(right);
        return std::is_neq(order) ? order : left.part->surfaces <=> right.part->surfaces;
    }

    static std::strong_ordering compare(const Piece& left, const Piece& right) {
        const std::strong_ordering order = compare_batches(left, right);
        return std::is_neq(order) ? order : std::tie(left.bucket, left.part) <=> std::tie(right.bucket, right.part);
    }

    void start() {
        std::swap(list_.pins, list_.earlier_pins);
        list_.batches.clear();
        list_.materials.clear();
        list_.errors.clear();
        list_.buckets.clear();
        list_.pieces.clear();
        list_.pending = 0;
        list_.triangles = 0;
    }

    void finish() {
        // Both sets of vectors get the room that a frame needs, so that the second frame allocates nothing either.
        const auto let_go = [this](auto member) {
            (list_.earlier_pins.*member).clear();
            (list_.earlier_pins.*member).reserve((list_.pins.*member).capacity());
        };
        using Pins = DrawList::Storage::Pins;
        let_go(&Pins::meshes);
        let_go(&Pins::textures);
        let_go(&Pins::dynamic_meshes);
        let_go(&Pins::dynamic_textures);
        let_go(&Pins::surfaces);
        scene_.meshes.end_round(list_.round);
        scene_.textures.end_round(list_.round);
    }

    void open_buckets(const Look& look) {
        for (std::uint32_t bucket = 0; bucket < look.lods.size() * Instances::kind_count; ++bucket) {
            list_.buckets.push_back(
                {&look, bucket / Instances::kind_count, static_cast<Kind>(bucket % Instances::kind_count)});
        }
    }

    void choose_lods(const View& view, std::span<const std::uint32_t> in_view) {
        const SceneSettings settings = scene_.settings;
        const std::span<std::uint32_t> bucket_of = list_.bucket_of.resize(in_view.size());
        const std::span<std::uint32_t> first_buckets = list_.first_buckets.resize(scene_.looks.number_count());
        for (std::size_t seen = 0; seen < in_view.size(); ++seen) {
            const std::uint32_t index = in_view[seen];
            Instances::Drawing& drawing = instances_.drawings[index];
            const Look& look = *drawing.look;
            std::uint32_t& first_bucket = first_buckets[look.number];
            if (first_bucket >= list_.buckets.size() || list_.buckets[first_bucket].look != &look ||
                list_.buckets[first_bucket].lod != 0 || list_.buckets[first_bucket].kind != Kind{}) {
                first_bucket = static_cast<std::uint32_t>(list_.buckets.size());
                open_buckets(look);
            }
            const std::span<const float> errors = look.shape->lod_errors;
            const std::atomic_ref current_lod(drawing.lod);
            std::size_t lod = std::min<std::size_t>(current_lod.load(std::memory_order_relaxed), errors.size() - 1);
            if (!drawing.fixed_lod && view.chooses_lods) {
                const glm::vec3 centre(instances_.x[index], instances_.y[index], instances_.z[index]);
                const float distance = std::max(glm::distance(centre, view.eye) - instances_.radius[index], 0.0F);
                const float allowed =
                    settings.pixel_error * (view.pixel_size + view.pixel_growth * distance) * drawing.shrink;
                lod = allowed > 0.0F ? choose_lod(errors, allowed, lod, settings.hysteresis) : 0;
                current_lod.store(static_cast<std::uint8_t>(lod), std::memory_order_relaxed);
            }
            bucket_of[seen] = first_bucket + static_cast<std::uint32_t>(lod) * Instances::kind_count +
                              static_cast<std::uint32_t>(drawing.kind);
            ++list_.buckets[bucket_of[seen]].count;
        }
    }

    void sort_into_buckets(std::span<const std::uint32_t> in_view) {
        std::uint32_t end = 0;
        for (Bucket& bucket : list_.buckets) {
            bucket.first = end += bucket.count;
        }
        const std::span<std::uint32_t> sorted = list_.by_bucket.resize(in_view.size());
        const std::span<const std::uint32_t> bucket_of = list_.bucket_of.values();
        for (std::size_t seen = in_view.size(); seen-- > 0;) {
            sorted[--list_.buckets[bucket_of[seen]].first] = in_view[seen];
        }
    }

    [[nodiscard]] std::span<const std::uint32_t> members(const Bucket& bucket) const {
        return list_.by_bucket.values().subspan(bucket.first, bucket.count);
    }

    [[nodiscard]] bool fits(const Shape& shape, std::uint32_t index, const Mesh& mesh) {
        const MeshReference expected = shape.model ? shape.model->mesh(index)
                                                   : MeshReference{{},
                                                                   static_cast<std::uint32_t>(shape.lod_errors.size()),
                                                                   shape.slot_count,
                                                                   mesh.joint_count(),
                                                                   mesh.morph_targets().count};
        if (mesh.lod_count() == expected.lod_count && mesh.slot_count() == expected.slot_count &&
            mesh.joint_count() == expected.joint_count && mesh.morph_targets().count == expected.morph_target_count) {
            return true;
        }
        const std::scoped_lock lock(scene_.mutex);
        if (shape.model && scene_.mismatches.emplace(&shape, index).second) {
            list_.errors.push_back(shape.model->check_mesh(index, mesh).error());
        }
        return false;
    }

    /// Unless it is `wanted`, a mesh that is not in memory is not asked for.
    [[nodiscard]] Drawn<Mesh> mesh_of(const Shape& shape, std::uint32_t index, bool wanted) {
        if (shape.dynamic) {
            // Its view is brought up to date when it is asked for.
            const std::scoped_lock lock(scene_.mutex);
            list_.pins.dynamic_meshes.push_back(*shape.dynamic);
            return {&shape.dynamic->mesh(), shape.dynamic->id(), &shape.dynamic->changes()};
        }
        const Ref<Mesh> ref = shape.meshes[index];
        Handle<Mesh> mesh =
            wanted ? scene_.meshes.get(ref, scene_.settings.streaming, list_.round, list_.errors, list_.pending)
                   : scene_.cache.find(ref);
        if (!mesh || !fits(shape, index, *mesh)) {
            return {};
        }
        const Handle<Mesh>& pinned = list_.pins.meshes.emplace_back(std::move(mesh));
        return {pinned.get(), pinned.hash()};
    }

    /// Whether all the LOD's meshes are at hand. Those that are, are then in `shape_meshes`.
    bool find_meshes(const Look& look, std::size_t lod, bool wanted) {
        list_.shape_meshes.assign(std::max<std::size_t>(look.shape->meshes.size(), 1), {});
        bool all = true;
        for (const LookPart& part : look.lods[lod]) {
            Drawn<Mesh>& mesh = list_.shape_meshes[part.part.mesh];
            mesh = mesh.resource != nullptr ? mesh : mesh_of(*look.shape, part.part.mesh, wanted);
            all = all && mesh.resource != nullptr;
        }
        return all;
    }

    /// The nearest LOD that is whole, the finer of two first. With none, what there is of the wanted one is drawn.
    std::size_t available_lod(const Look& look, std::size_t wanted) {
        if (find_meshes(look, wanted, true)) {
            return wanted;
        }
        for (std::size_t step = 1; step < look.lods.size(); ++step) {
            for (const std::size_t lod : {wanted - step, wanted + step}) {
                if (lod < look.lods.size() && find_meshes(look, lod, false)) {
                    return lod;
                }
            }
        }
        find_meshes(look, wanted, false);
        return wanted;
    }

    [[nodiscard]] bool is_mirrored(std::uint32_t index, const LookPart& part) const {
        return mirrors(instances_.matrices[index]) !=
               (part.part.skin < 0 && mirrors(instances_.node_matrices(index)[part.part.node]));
    }

    void add_pieces(std::uint32_t number) {
        Bucket& bucket = list_.buckets[number];
        for (const LookPart& part : bucket.look->lods[available_lod(*bucket.look, bucket.lod)]) {
            const Drawn<Mesh>& mesh = list_.shape_meshes[part.part.mesh];
            if (mesh.resource == nullptr) {
                continue;
            }
            std::uint32_t mirrored = part.mirrored != (bucket.kind == Kind::Mirrored) ? bucket.count : 0;
            if (bucket.kind == Kind::Posed) {
                const std::span<const std::uint32_t> all = members(bucket);
                mirrored = static_cast<std::uint32_t>(std::count_if(
                    all.begin(), all.end(), [&](std::uint32_t index) { return is_mirrored(index, part); }));
            }
            const bool morphed = bucket.kind == Kind::Posed && !part.targets.empty();
            for (const Piece& piece : {Piece{mesh, &part, number, bucket.count - mirrored, false, morphed},
                                       Piece{mesh, &part, number, mirrored, true, morphed}}) {
                if (piece.count > 0) {
                    list_.pieces.push_back(piece);
                }
            }
            bucket.first_bone = part.part.skin >= 0 ? 0 : bucket.first_bone;
        }
    }

    [[nodiscard]] Drawn<Texture> texture_of(const SurfaceTexture& texture) {
        if (texture.dynamic) {
            list_.pins.dynamic_textures.push_back(*texture.dynamic);
            return {&texture.dynamic->texture(), texture.dynamic->id(), &texture.dynamic->changes()};
        }
        if (!texture.cached) {
            return {};
        }
        const Handle<Texture>& pinned = list_.pins.textures.emplace_back(
            scene_.textures.get(texture.cached, scene_.settings.streaming, list_.round, list_.errors, list_.pending));
        return {pinned.get(), pinned.hash()};
    }

    void add_materials() {
        Scene::Surfaces& surfaces = list_.pins.surfaces;
        for (const Piece& piece : list_.pieces) {
            surfaces.insert(surfaces.end(), piece.part->surfaces.begin(), piece.part->surfaces.end());
        }
        list_.slot_materials.clear();
        // The batches point into it.
        list_.slot_materials.reserve(surfaces.size());
        std::sort(surfaces.begin(), surfaces.end());
        surfaces.erase(std::unique(surfaces.begin(), surfaces.end()), surfaces.end());
        const auto is_extended = [](const std::shared_ptr<const Surface>& surface) { return !!surface->extensions; };
        list_.extension_textures.resize(extension_role_count *
                                        std::count_if(surfaces.begin(), surfaces.end(), is_extended));
        auto next_extension_texture = list_.extension_textures.begin();
        for (const std::shared_ptr<const Surface>& surface : surfaces) {
            DrawMaterial& material = list_.materials.emplace_back(DrawMaterial{.surface = surface.get(),
                                                                               .name = surface->name,
                                                                               .properties = surface->properties,
                                                                               .id = surface->id.value()});
            std::transform(surface->textures.begin(), surface->textures.end(), material.textures.begin(),
                           [this](const SurfaceTexture& texture) { return texture_of(texture); });
            if (surface->extensions) {
                material.extension_textures = {next_extension_texture, extension_role_count};
                for (const SurfaceTexture& texture : surface->extensions->textures) {
                    *next_extension_texture++ = texture_of(texture);
                }
            }
        }
    }

    /// Instances at rest share one run of bones.
    [[nodiscard]] std::span<const std::uint32_t> bone_owners(const Bucket& bucket) const {
        return members(bucket).first(!bucket.first_bone ? 0 : bucket.kind == Kind::Posed ? bucket.count : 1);
    }

    void add_bones() {
        std::size_t count = 0;
        for (const Bucket& bucket : list_.buckets) {
            count += bone_owners(bucket).size() * bucket.look->shape->skin_starts.back();
        }
        fill_bones(list_.bones.resize(count), &Instances::node_matrices);
    }

    void fill_bones(std::span<glm::mat4> bones, std::span<const glm::mat4> (Instances::*pose_of)(std::uint32_t) const) {
        std::uint32_t next = 0;
        for (Bucket& bucket : list_.buckets) {
            const Shape& shape = *bucket.look->shape;
            bucket.first_bone = bucket.first_bone ? std::optional(next) : std::nullopt;
            for (const std::uint32_t index : bone_owners(bucket)) {
                for (std::size_t skin = 0; skin + 1 < shape.skin_starts.size(); ++skin) {
                    bone_matrices(shape.model->skin(skin), (instances_.*pose_of)(index),
                                  bones.subspan(next + shape.skin_starts[skin]));
                }
                next += shape.skin_starts.back();
            }
        }
    }

    void add_batches() {
        std::uint32_t count = 0;
        for (const Piece& piece : list_.pieces) {
            count += piece.count;
        }
        list_.matrices.resize(count);
        list_.instances.resize(count);
        list_.first_bones.resize(count);
        list_.first_weights.resize(count);
        list_.morph_weights.resize(0);
        const Scene::Surfaces& surfaces = list_.pins.surfaces;
        const Piece* previous = nullptr;
        std::uint32_t next = 0;
        for (const Piece& piece : list_.pieces) {
            const Part& part = piece.part->part;
            if (previous == nullptr || std::is_neq(compare_batches(*previous, piece))) {
                for (const std::shared_ptr<const Surface>& surface : piece.part->surfaces) {
                    list_.slot_materials.push_back(static_cast<std::uint32_t>(
                        std::lower_bound(surfaces.begin(), surfaces.end(), surface) - surfaces.begin()));
                }
                list_.batches.push_back({piece.mesh, part.mesh_lod, piece.mirrored,
                                         std::span(list_.slot_materials).last(piece.part->surfaces.size()), next, 0,
                                         part.skin >= 0, piece.morphed});
            }
            add_copies(piece, next);
            if (piece.morphed) {
                add_morph_weights(piece, next);
            }
            next += piece.count;
            list_.batches.back().count += piece.count;
            list_.triangles += std::uint64_t{piece.count} * piece.mesh.resource->lod(part.mesh_lod).triangle_count();
            previous = &piece;
        }
    }

    void add_morph_weights(const Piece& piece, std::uint32_t first_copy) {
        const std::span<const ShapeTarget> targets = piece.part->targets;
        std::size_t next = list_.morph_weights.values().size();
        const std::span<float> weights = list_.morph_weights.resize(next + piece.count * targets.size());
        for (std::uint32_t copy = first_copy; copy < first_copy + piece.count; ++copy, next += targets.size()) {
            const Animator& animator = *instances_.nodes[list_.instances.values()[copy].index].animator;
            morph_weights(targets, animator.shape_weights(), weights.subspan(next));
            list_.first_weights.values()[copy] = static_cast<std::uint32_t>(next);
        }
    }

    void add_copies(const Piece& piece, std::uint32_t next) {
        constexpr std::size_t look_ahead = 8;
        const Bucket& bucket = list_.buckets[piece.bucket];
        const Shape& shape = *bucket.look->shape;
        const Part& part = piece.part->part;
        const bool posed = bucket.kind == Kind::Posed;
        const bool moved = posed ? part.skin < 0 : piece.part->moved;
        const std::uint32_t first_bone = part.skin < 0 ? 0 : *bucket.first_bone + shape.skin_starts[part.skin];
        const std::uint32_t bone_step = posed && part.skin >= 0 ? shape.skin_starts.back() : 0;
        const std::span<const std::uint32_t> all = members(bucket);
        const std::span<glm::mat4> matrices = list_.matrices.values();
        const std::span<InstanceId> ids = list_.instances.values();
        const std::span<std::uint32_t> first_bones = list_.first_bones.values();
        for (std::uint32_t member = 0; member < all.size(); ++member) {
            const std::uint32_t index = all[member];
            // The matrices lie far apart, and waiting for them is most of the cost.
            KILN_PREFETCH(&instances_.matrices[all[std::min(member + look_ahead, all.size() - 1)]]);
            if (piece.count < all.size() && is_mirrored(index, *piece.part) != piece.mirrored) {
                continue;
            }
            const glm::mat4& world = instances_.matrices[index];
            if (moved) {
                matrices[next] =
                    world * (posed ? instances_.node_matrices(index)[part.node] : shape.rest_matrices[part.node]);
            } else {
                matrices[next] = world;
            }
            ids[next] = {index, instances_.generations[index]};
            first_bones[next++] = first_bone + member * bone_step;
        }
    }

    /// It follows the order of what is in the list already.
    void add_previous_values() {
        const auto size_of = [this](auto& list) { return instances_.has_previous ? list.values().size() : 0; };
        const std::span<glm::mat4> matrices = list_.previous_matrices.resize(size_of(list_.matrices));
        const std::span<glm::mat4> bones = list_.previous_bones.resize(size_of(list_.bones));
        const std::span<float> weights = list_.previous_morph_weights.resize(size_of(list_.morph_weights));
        if (!instances_.has_previous) {
            return;
        }
        fill_bones(bones, &Instances::previous_node_matrices);
        std::size_t copy = 0;
        for (const Piece& piece : list_.pieces) {
            const Part& part = piece.part->part;
            const bool has_node = part.skin < 0 && list_.buckets[piece.bucket].look->shape->model;
            for (const std::size_t end = copy + piece.count; copy < end; ++copy) {
                const std::uint32_t index = list_.instances.values()[copy].index;
                const bool has_past = instances_.has_past(index);
                const glm::mat4& world = (has_past ? instances_.previous_matrices : instances_.matrices)[index];
                matrices[copy] = has_node ? world * instances_.previous_node_matrices(index)[part.node] : world;
                if (const Instances::Node& node = instances_.nodes[index]; piece.morphed) {
                    const std::span<const float> now = node.animator->shape_weights();
                    morph_weights(piece.part->targets,
                                  has_past && node.previous_weights.size() == now.size() ? node.previous_weights : now,
                                  weights.subspan(list_.first_weights.values()[copy]));
                }
            }
        }
    }

    Scene::State& scene_;
    Instances& instances_;
    DrawList::Storage& list_;
};

} // namespace

void Scene::collect(const View& view, DrawList& list) {
    Collector collector(*state_, *list.storage_);
    const Instances& instances = state_->instances;
    const std::span<std::uint32_t> room = list.storage_->in_view.resize(instances.radius.size());
    const std::size_t count =
        best_kernels().cull({instances.x, instances.y, instances.z, instances.radius}, view.planes, room.data());
    collector.run(view, room.first(count));
}

void Scene::collect(const View& view, std::span<const InstanceId> seen, DrawList& list) {
    Collector collector(*state_, *list.storage_);
    const Instances& instances = state_->instances;
    const std::span<std::uint32_t> room = list.storage_->in_view.resize(seen.size());
    std::size_t count = 0;
    for (const InstanceId id : seen) {
        room[count] = id.index;
        count += instances.contains(id) && instances.radius[id.index] >= 0.0F ? 1 : 0;
    }
    collector.run(view, room.first(count));
}

} // namespace kiln
