// The C API of kiln's runtime, in C99. docs/c-api.md introduces it, and the C++ headers beside this one have the
// details of each field and call.
//
// - A call that can fail returns a `kiln_status`, and writes its results only if that is `KILN_OK`.
// - Null pointers and indices are checked. Only a pointer that says so may be null, and any that is to be destroyed.
// - Text is UTF-8 and ends in a zero. Text and arrays in a result belong to the object that was asked.
// - Objects may be destroyed in any order: each keeps alive what it needs.
// - Mounts, caches and resources are thread-safe. A scene may be used by one thread at a time, except that several may
//   collect from it at once, each into its own list.
#ifndef KILN_KILN_H
#define KILN_KILN_H

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Errors and memory

/// It rises whenever a struct or a function changes in a way that needs programs to be compiled again.
#define KILN_API_VERSION 1

/// Returns the `KILN_API_VERSION` that the library was compiled with.
uint32_t kiln_api_version(void);

/// `KILN_OK`, or why a call failed.
typedef int32_t kiln_status;
enum {
    KILN_OK = 0,
    KILN_NOT_FOUND = 1,     ///< There is no file, clip, node or tag of that name.
    KILN_UNREADABLE = 2,    ///< The file could not be opened or read, or there is no memory for its bytes.
    KILN_WRONG_KIND = 3,    ///< The file or the resource is not of the kind that was asked for.
    KILN_NEWER_VERSION = 4, ///< The file was written by a newer kiln.
    KILN_DAMAGED = 5,       ///< The file was cut short or changed after it was cooked.
    KILN_MISMATCH = 6,      ///< Two things do not belong together, such as a scene and another cache's model.
    KILN_WRONG_NAME = 7,    ///< The name is empty, or leads outside its mount.
    KILN_OUT_OF_RANGE = 10, ///< An index, a size or the value of an enumeration is out of range.
    KILN_STALE = 11,        ///< The instance has been removed, or belongs to another scene.
    KILN_NULL_ARGUMENT = 100,
    KILN_OUT_OF_MEMORY = 101, ///< A scene or a draw list that reports this should only be destroyed.
    KILN_INTERNAL_ERROR = 102
};

/// Returns the message of the last call that failed on this thread. It stays valid until the next one fails.
const char* kiln_last_error(void);

/// A game's own source of memory. Its functions may be called from any thread that calls kiln.
typedef struct kiln_allocator {
    /// Returns `size` bytes that are aligned to 16, or null.
    void* (*allocate)(void* user, size_t size);
    /// Frees what `allocate` returned, which had that size.
    void (*free)(void* user, void* memory, size_t size);
    void* user;
} kiln_allocator;

/// Sets where memory comes from; null restores the system's. Memory goes back to the allocator that it came from. In
/// the shared library this covers all allocations. In the static one, small objects use the program's `operator new`.
kiln_status kiln_set_allocator(const kiln_allocator* allocator);

// ---- Plain values

/// A matrix, column by column.
typedef struct kiln_mat4 {
    float m[16];
} kiln_mat4;

/// A scale, then a rotation, then a translation. Space is right-handed with +Y up, in metres.
typedef struct kiln_transform {
    float translation[3];
    /// A unit quaternion: x, y, z, w.
    float rotation[4];
    float scale[3];
} kiln_transform;

/// An axis-aligned box. It is empty if `min[0] > max[0]`.
typedef struct kiln_box {
    float min[3];
    float max[3];
} kiln_box;

/// Identifies the content of a mesh or a texture. Use it as the key for a copy on the GPU.
typedef struct kiln_hash {
    uint64_t low;
    uint64_t high;
} kiln_hash;

// ---- Mounts

/// A virtual file system. A file in a later mount hides a file of the same name in an earlier one.
typedef struct kiln_mounts kiln_mounts;

/// A game's own way to read a pack.
typedef struct kiln_reader {
    /// The size of the pack in bytes.
    uint64_t size;
    /// Fills `bytes` from that offset in the pack, and returns whether it could. Several threads may call it at once.
    bool (*read)(void* user, uint64_t offset, void* bytes, size_t size);
    /// Is called once, when kiln has no more use for the reader, also if mounting fails. It may be null.
    void (*close)(void* user);
    void* user;
} kiln_reader;

/// Make and destroy an empty file system.
kiln_status kiln_mounts_create(kiln_mounts** mounts);
void kiln_mounts_destroy(kiln_mounts* mounts);
/// Mounts a folder or a pack. `trusted` skips the checks of hashes and indices, for data that the game itself ships.
kiln_status kiln_mounts_add(kiln_mounts* mounts, const char* path, bool trusted);
/// Mounts a pack in memory. The bytes must stay unchanged until the mounts and all that was loaded from them are gone.
kiln_status kiln_mounts_add_memory(kiln_mounts* mounts, const void* bytes, size_t size, const char* name, bool trusted);
/// Mounts a pack that the game reads itself.
kiln_status kiln_mounts_add_reader(kiln_mounts* mounts, const kiln_reader* reader, const char* name, bool trusted);
/// Unmounts the latest mount with this path or name.
kiln_status kiln_mounts_remove(kiln_mounts* mounts, const char* name);
/// Calls `visit` with the name of each file, in sorted order.
kiln_status kiln_mounts_list(const kiln_mounts* mounts, void (*visit)(void* user, const char* name), void* user);

// ---- The cache and its resources

/// Loads resources on first use, shares them, and keeps them within a budget.
typedef struct kiln_cache kiln_cache;
/// Keeps one loaded resource in memory and unchanged.
typedef struct kiln_resource kiln_resource;
/// Views of resources. Each is valid for as long as the `kiln_resource` or the draw list that it came from.
typedef struct kiln_model kiln_model;
typedef struct kiln_mesh kiln_mesh;
typedef struct kiln_texture kiln_texture;
typedef struct kiln_set kiln_set;

/// The kinds of resource.
enum { KILN_MODEL, KILN_MESH, KILN_ANIMATION_SET, KILN_TEXTURE };

/// The counters of a cache.
typedef struct kiln_cache_stats {
    uint64_t hits, misses, failures, evictions;
    /// In bytes: the budget, what is in memory, and the part of that which cannot be evicted.
    uint64_t budget, resident_bytes, held_bytes;
    /// The number of resources in memory, and of loads that wait for `kiln_cache_pump`.
    uint64_t resident_count, queued;
} kiln_cache_stats;

/// Make and destroy a cache. `budget` is in bytes.
kiln_status kiln_cache_create(kiln_mounts* mounts, uint64_t budget, kiln_cache** cache);
void kiln_cache_destroy(kiln_cache* cache);
/// Loads a resource by its name in the mounts, such as "props/crate.fbx.kmodel".
kiln_status kiln_cache_load(kiln_cache* cache, uint32_t kind, const char* name, kiln_resource** resource);
/// Queues a resource for `kiln_cache_pump`.
kiln_status kiln_cache_prefetch(kiln_cache* cache, uint32_t kind, const char* name);
/// Loads up to `most` queued resources on the calling thread. `loaded` may be null.
kiln_status kiln_cache_pump(kiln_cache* cache, size_t most, size_t* loaded);
/// Picks up changed files. If a new file is invalid, it fails with the first such error, and still takes the others.
/// `changed` gets the number of names whose files have changed, and may be null.
kiln_status kiln_cache_reload(kiln_cache* cache, size_t* changed);
/// Changes the budget, and evicts what no longer fits.
kiln_status kiln_cache_set_budget(kiln_cache* cache, uint64_t budget);
/// Gives a snapshot of the counters.
kiln_status kiln_cache_get_stats(const kiln_cache* cache, kiln_cache_stats* stats);

/// Lets go of a resource. The cache may keep it for later.
void kiln_resource_destroy(kiln_resource* resource);
/// Loads one of a model's meshes, and checks that it fits the model.
kiln_status kiln_resource_load_mesh(const kiln_resource* model, uint32_t index, kiln_resource** mesh);
/// Loads a texture by a path in one of a model's materials.
kiln_status kiln_resource_load_texture(const kiln_resource* model, const char* path, kiln_resource** texture);
/// Each returns the resource's view, or null if the resource is null or of another kind.
const kiln_model* kiln_resource_model(const kiln_resource* resource);
const kiln_mesh* kiln_resource_mesh(const kiln_resource* resource);
const kiln_texture* kiln_resource_texture(const kiln_resource* resource);
const kiln_set* kiln_resource_set(const kiln_resource* resource);

// ---- Meshes

/// What a vertex stream holds.
enum {
    KILN_POSITION,
    KILN_NORMAL,
    KILN_TANGENT,
    KILN_UV0,
    KILN_UV1,
    KILN_COLOR,
    KILN_JOINTS0,
    KILN_WEIGHTS0,
    KILN_JOINTS1,
    KILN_WEIGHTS1,
    KILN_DUAL_QUATERNION
};
/// How its values are stored. docs/formats.md maps these to the graphics APIs.
enum {
    KILN_FLOAT32X2,
    KILN_FLOAT32X3,
    KILN_FLOAT32X4,
    KILN_UINT8X4,
    KILN_UINT16X2,
    KILN_UINT16X4,
    KILN_UNORM8X4,
    KILN_UNORM16X4,
    KILN_UNORM1010102
};

/// A mesh as a whole.
typedef struct kiln_mesh_info {
    /// The vertex streams, any morph targets and then the indices. Upload it as one buffer.
    const void* data;
    size_t data_size;
    /// Where the indices start in `data`, and the size of one: 2 or 4.
    uint32_t index_start, index_size;
    /// `joint_count` is 0 for a rigid mesh.
    uint32_t vertex_count, stream_count, slot_count, lod_count, joint_count;
    /// The number of morph targets, and the length of one step of their moves.
    uint32_t morph_target_count;
    float morph_step;
    kiln_box bounds;
    /// Vertex V has the deltas from `morph_starts[V]` up to `morph_starts[V + 1]`, of 12 bytes each (see morphing.hpp).
    /// Both point into `data`, or are null.
    const uint32_t* morph_starts;
    const void* morph_deltas;
} kiln_mesh_info;

/// One attribute of every vertex.
typedef struct kiln_stream {
    uint32_t attribute, format;
    /// The format as a VkFormat and as a DXGI_FORMAT.
    uint32_t vulkan_format, dxgi_format;
    /// Vertex V's value is at `buffer_start + V * stride + offset_in_vertex` in the mesh's data.
    uint32_t buffer_start, stride, offset_in_vertex;
    /// To decode a value, multiply what the format reads by `scale`, and add `offset`.
    float scale[4], offset[4];
} kiln_stream;

/// A run of the index buffer, counted in indices.
typedef struct kiln_index_range {
    uint32_t first, count;
} kiln_index_range;

/// One level of detail (LOD) of a mesh.
typedef struct kiln_mesh_lod {
    /// Its largest distance from the full surface, in the mesh's own units.
    float error;
    /// It uses only this many vertices, from the first.
    uint32_t vertex_count;
    /// One for each material slot.
    const kiln_index_range* ranges;
    /// If the mesh was cooked with `meshlets`: 64 bytes for each meshlet (see mesh.hpp), and the two lists that they
    /// use.
    const void* meshlets;
    const uint32_t* meshlet_vertices;
    const uint8_t* meshlet_corners;
    uint32_t meshlet_count, meshlet_vertex_count, meshlet_corner_count;
} kiln_mesh_lod;

/// Describe a mesh, the stream at an index, the stream of an attribute, and a LOD, where 0 is the finest.
kiln_status kiln_mesh_get_info(const kiln_mesh* mesh, kiln_mesh_info* info);
kiln_status kiln_mesh_get_stream(const kiln_mesh* mesh, uint32_t index, kiln_stream* stream);
kiln_status kiln_mesh_find_stream(const kiln_mesh* mesh, uint32_t attribute, kiln_stream* stream);
kiln_status kiln_mesh_get_lod(const kiln_mesh* mesh, uint32_t index, kiln_mesh_lod* lod);
/// Decodes an attribute of `count` vertices from `first` on, into four floats for each.
kiln_status kiln_mesh_decode(const kiln_mesh* mesh, uint32_t attribute, uint32_t first, uint32_t count, float* values);

// ---- Textures

/// The pixel formats. docs/formats.md maps these to the graphics APIs.
enum {
    KILN_RGBA8,
    KILN_BC1,
    KILN_BC4,
    KILN_BC5,
    KILN_BC7,
    KILN_R16,
    KILN_BC6H,
    KILN_RGBA16F,
    KILN_ASTC4X4,
    KILN_ASTC6X6,
    KILN_ASTC8X8
};

/// A 2D texture, or a cube map if it has six faces.
typedef struct kiln_texture_info {
    uint32_t format;
    /// The format as a VkFormat and as a DXGI_FORMAT, in its sRGB form if `srgb` is set.
    uint32_t vulkan_format, dxgi_format;
    uint32_t width, height, face_count, mip_count;
    /// See texture.hpp for the last two.
    bool srgb, has_y_in_alpha, is_prefiltered;
    /// A cube's nine colours of spherical harmonics, of three floats each, or null.
    const float* irradiance;
} kiln_texture_info;

/// One mip level of one face: rows of texels or of blocks, from the top and without padding.
typedef struct kiln_mip {
    uint32_t width, height;
    const void* data;
    size_t size;
} kiln_mip;

/// Describe a texture, and one of its mips, where 0 is the largest.
kiln_status kiln_texture_get_info(const kiln_texture* texture, kiln_texture_info* info);
kiln_status kiln_texture_get_mip(const kiln_texture* texture, uint32_t index, uint32_t face, kiln_mip* mip);
/// Decodes a mip into four bytes per texel. `size` is the room in `rgba`. ASTC fails with `KILN_WRONG_KIND`.
kiln_status kiln_texture_decode(const kiln_texture* texture, uint32_t index, uint32_t face, uint8_t* rgba, size_t size);

// ---- Materials

/// The custom values of a node or a material. Null is an empty list.
typedef struct kiln_properties kiln_properties;

/// One custom value: text, or one number or several.
typedef struct kiln_property {
    const char* name;
    const char* text;
    const double* numbers;
    uint32_t number_count;
} kiln_property;

/// Count the properties, get one by index, and get one by name.
uint32_t kiln_properties_count(const kiln_properties* properties);
kiln_status kiln_properties_get(const kiln_properties* properties, uint32_t index, kiln_property* property);
kiln_status kiln_properties_find(const kiln_properties* properties, const char* name, kiln_property* property);

/// The indices of `kiln_material::textures`.
enum {
    KILN_ROLE_BASE_COLOR,
    KILN_ROLE_OPACITY,
    KILN_ROLE_NORMAL,
    KILN_ROLE_METALLIC,
    KILN_ROLE_ROUGHNESS,
    KILN_ROLE_SPECULAR,
    KILN_ROLE_EMISSIVE,
    KILN_ROLE_OCCLUSION,
    KILN_ROLE_COUNT
};
/// The alpha modes, the wrap modes, and the filters. Only mipmaps can be off.
enum { KILN_OPAQUE, KILN_CUTOUT, KILN_BLEND };
enum { KILN_REPEAT, KILN_CLAMP, KILN_MIRROR };
enum { KILN_LINEAR, KILN_NEAREST, KILN_MIPMAPS_OFF };

/// A texture of a material, and how it is read.
typedef struct kiln_material_texture {
    /// In a draw list: the texture and its key. It is null if the role has none, or it is not loaded yet.
    const kiln_texture* texture;
    kiln_hash id;
    /// In a model: the path for `kiln_resource_load_texture`, or null if the role has none.
    const char* path;
    /// The two rows of an affine transform of the UVs.
    float u_row[3], v_row[3];
    /// `channel` is what a role with a single value reads, from 0 (red) to 3 (alpha).
    uint8_t uv_set, channel, wrap_u, wrap_v, mag_filter, min_filter, mip_filter;
} kiln_material_texture;

/// A metallic-roughness material. Colours are linear, and each factor multiplies its texture.
typedef struct kiln_material {
    const char* name;
    const kiln_properties* properties;
    /// In a draw list: a key for the renderer's pipeline or descriptors, which stays the same from frame to frame.
    uint64_t id;
    float base_color[4], emissive[3], specular[3];
    float metallic, roughness, normal_scale, alpha_cutoff, occlusion_strength;
    uint32_t alpha_mode;
    bool two_sided, has_extensions;
    kiln_material_texture textures[KILN_ROLE_COUNT];
} kiln_material;

/// What glTF's `KHR_materials_*` extensions add. See material_extensions.hpp, whose `ExtensionRole` orders the
/// textures.
typedef struct kiln_material_extensions {
    bool unlit;
    float ior, specular_strength, specular_tint[3];
    float transmission, thickness, attenuation_distance, attenuation_color[3], dispersion;
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float sheen_color[3], sheen_roughness;
    float iridescence, iridescence_ior, iridescence_thickness_min, iridescence_thickness_max;
    float anisotropy, anisotropy_rotation;
    kiln_material_texture textures[12];
} kiln_material_extensions;

// ---- Models

/// A model as a whole.
typedef struct kiln_model_info {
    /// In the rest pose.
    kiln_box bounds;
    uint32_t node_count, lod_count, mesh_count, material_count, skin_count, tag_count;
    uint32_t variant_count, blend_shape_count, collision_shape_count;
    /// Whether it collides by the triangles that it draws, and not by its shapes.
    bool collides_as_drawn;
} kiln_model_info;

/// Whether the artist hid a node: not, with its descendants, or only its own mesh and lights.
enum { KILN_SHOWN, KILN_HIDDEN, KILN_HIDDEN_ALONE };

/// A node of a model.
typedef struct kiln_node {
    const char* name;
    const kiln_properties* properties;
    /// -1 for a root. A parent comes before its children.
    int32_t parent;
    uint32_t visibility;
    /// Relative to its parent, as the model was saved.
    kiln_transform rest;
} kiln_node;

/// One LOD of a whole model.
typedef struct kiln_model_lod {
    /// Its distance from the full model, in metres.
    float error;
    uint32_t part_count;
    uint64_t triangles;
} kiln_model_lod;

/// One mesh, drawn at one node.
typedef struct kiln_part {
    uint32_t node, mesh, mesh_lod;
    /// -1 for a rigid mesh.
    int32_t skin;
    /// The index of the model's material for each slot of the mesh.
    const uint32_t* materials;
    uint32_t slot_count;
} kiln_part;

/// The joints that deform a mesh: the node of each, and the matrix from mesh space to its space in the bind pose.
typedef struct kiln_skin {
    const uint32_t* joints;
    const kiln_mat4* inverse_binds;
    uint32_t joint_count;
} kiln_skin;

/// An attachment point. Its node's matrix times `offset` places an attached object in model space.
typedef struct kiln_tag {
    const char* name;
    uint32_t node;
    kiln_mat4 offset;
} kiln_tag;

/// A blend shape of one node, with its weight as the model was saved.
typedef struct kiln_blend_shape {
    const char* name;
    uint32_t node;
    float weight;
} kiln_blend_shape;

/// The kinds of collision shape.
enum { KILN_SHAPE_BOX, KILN_SHAPE_SPHERE, KILN_SHAPE_CAPSULE, KILN_SHAPE_HULL, KILN_SHAPE_MESH };

/// A shape for a physics engine, in model space at rest.
typedef struct kiln_collision_shape {
    /// `node` is what it moves with.
    uint32_t kind, node;
    /// Of a box, a sphere or a capsule. x is the radius, and a capsule's ends are centred y above and below its centre.
    kiln_transform placement;
    float half_size[3];
    /// Three floats for each vertex, and three indices for each triangle. `placement` does not apply to them.
    uint32_t vertex_count, index_count;
    const float* vertices;
    const uint32_t* indices;
} kiln_collision_shape;

/// Describe a model, and each of the things that it has, by index.
kiln_status kiln_model_get_info(const kiln_model* model, kiln_model_info* info);
kiln_status kiln_model_get_node(const kiln_model* model, uint32_t index, kiln_node* node);
kiln_status kiln_model_get_lod(const kiln_model* model, uint32_t index, kiln_model_lod* lod);
kiln_status kiln_model_get_part(const kiln_model* model, uint32_t lod, uint32_t index, kiln_part* part);
kiln_status kiln_model_get_material(const kiln_model* model, uint32_t index, kiln_material* material);
kiln_status kiln_model_get_extensions(const kiln_model* model, uint32_t material, kiln_material_extensions* extensions);
kiln_status kiln_model_get_variant(const kiln_model* model, uint32_t index, const char** name);
kiln_status kiln_model_get_skin(const kiln_model* model, uint32_t index, kiln_skin* skin);
kiln_status kiln_model_get_tag(const kiln_model* model, uint32_t index, kiln_tag* tag);
kiln_status kiln_model_get_blend_shape(const kiln_model* model, uint32_t index, kiln_blend_shape* shape);
kiln_status kiln_model_get_collision_shape(const kiln_model* model, uint32_t index, kiln_collision_shape* shape);
/// Gives the index of the first node with this name.
kiln_status kiln_model_find_node(const kiln_model* model, const char* name, uint32_t* index);

// ---- Animation sets

/// An animation set as a whole.
typedef struct kiln_set_info {
    uint32_t joint_count, clip_count;
} kiln_set_info;

/// One clip of a set.
typedef struct kiln_clip {
    const char* name;
    /// In seconds, in frames per second, and in metres.
    float duration, frame_rate, error;
    uint32_t event_count;
    /// Whether it is marked as a loop, and whether root motion was extracted from it.
    bool loop, has_root_motion;
} kiln_clip;

/// A named moment of a clip, in seconds from its start.
typedef struct kiln_clip_event {
    const char* name;
    float time;
} kiln_clip_event;

/// Describe a set, and each of the things that it has, by index. A joint has no properties and is always shown.
kiln_status kiln_set_get_info(const kiln_set* set, kiln_set_info* info);
kiln_status kiln_set_get_joint(const kiln_set* set, uint32_t index, kiln_node* joint);
kiln_status kiln_set_get_clip(const kiln_set* set, uint32_t index, kiln_clip* clip);
kiln_status kiln_set_get_event(const kiln_set* set, uint32_t clip, uint32_t index, kiln_clip_event* event);

// ---- Scenes

/// A hierarchy of instances of shared models.
typedef struct kiln_scene kiln_scene;

/// Identifies an instance. With a generation of 0 it is no instance. `index` is dense, so it can index a game's arrays.
typedef struct kiln_instance {
    uint32_t index, generation;
} kiln_instance;

/// How a scene chooses LODs and loads. The defaults are 1, 0.2 and false.
typedef struct kiln_scene_settings {
    /// The largest error of a LOD in pixels, and how far below that a coarser one must be before it is chosen.
    float pixel_error, hysteresis;
    /// Whether collecting queues missing meshes and textures for `kiln_cache_pump`, and does not load them at once.
    bool streaming;
} kiln_scene_settings;

/// Make and destroy an empty scene, and replace its settings.
kiln_status kiln_scene_create(kiln_cache* cache, kiln_scene** scene);
void kiln_scene_destroy(kiln_scene* scene);
kiln_status kiln_scene_set_settings(kiln_scene* scene, const kiln_scene_settings* settings);
/// Adds an instance of a model, or a group if `model` is null. `transform` and `name` may be null too.
kiln_status kiln_scene_add(kiln_scene* scene, const kiln_resource* model, const kiln_transform* transform,
                           const char* name, kiln_instance* instance);
/// Removes an instance and all its descendants.
kiln_status kiln_scene_remove(kiln_scene* scene, kiln_instance instance);
/// Finds an instance by its name.
kiln_status kiln_scene_find(const kiln_scene* scene, const char* name, kiln_instance* instance);
/// Set and get the transform relative to the parent, or to the tag that the instance is attached to.
kiln_status kiln_scene_set_transform(kiln_scene* scene, kiln_instance instance, const kiln_transform* transform);
kiln_status kiln_scene_get_transform(const kiln_scene* scene, kiln_instance instance, kiln_transform* transform);
/// Gives the world matrix of an instance, or of one of its tags if `tag` is not null.
kiln_status kiln_scene_get_matrix(const kiln_scene* scene, kiln_instance instance, const char* tag, kiln_mat4* matrix);
/// Gives the box around an instance in the world, in its current pose.
kiln_status kiln_scene_get_bounds(const kiln_scene* scene, kiln_instance instance, kiln_box* bounds);
/// Moves `child` under `parent`, or to the top if that is no instance. If `tag` is not null, it follows that tag.
kiln_status kiln_scene_set_parent(kiln_scene* scene, kiln_instance child, kiln_instance parent, const char* tag);
/// Shows or hides an instance with its descendants, or only its model's nodes of one name if `node` is not null.
kiln_status kiln_scene_set_visible(kiln_scene* scene, kiln_instance instance, const char* node, bool visible);
/// Draws an instance with a material variant. An empty name restores the default materials.
kiln_status kiln_scene_set_variant(kiln_scene* scene, kiln_instance instance, const char* name);
/// Fixes an instance's LOD. A negative number returns to automatic selection.
kiln_status kiln_scene_set_lod(kiln_scene* scene, kiln_instance instance, int32_t lod);
/// Switches to reloaded resources, and advances all animators.
kiln_status kiln_scene_update(kiln_scene* scene, float seconds);
/// For motion vectors: remembers where everything is. Call it after a frame's last collection.
kiln_status kiln_scene_end_frame(kiln_scene* scene);
/// Gives an instance and its descendants no motion in this frame, as after a teleport.
kiln_status kiln_scene_forget_motion(kiln_scene* scene, kiln_instance instance);

// ---- Animators. Each instance of a model has one. A change shows in the pose after the next `kiln_scene_update`.

/// Whether a clip loops: as it is marked, always, or never.
enum { KILN_LOOP_AS_MARKED, KILN_LOOP, KILN_ONCE };
/// How the clips of a mix are kept in step: by their events, by their lengths, or not at all.
enum { KILN_SYNC_EVENTS, KILN_SYNC_TIME, KILN_SYNC_OFF };
/// How clips are adapted to another skeleton. See `Retarget` in binding.hpp.
enum { KILN_RETARGET_AUTO, KILN_RETARGET_OFF, KILN_RETARGET_ROTATIONS, KILN_RETARGET_FULL };

/// How to start a clip. Start from `kiln_default_play_options`.
typedef struct kiln_play_options {
    /// The cross-fade in seconds, the playback rate, and the time to start at. A negative time is the natural start.
    float fade, speed, start;
    /// The layer is from 0 to 15.
    uint32_t layer, loop, sync;
    /// Whether the clip goes on from its current time if the layer has it already.
    bool resume;
} kiln_play_options;

/// One clip of a mix. The weights are scaled so that they add up to 1.
typedef struct kiln_mixed_clip {
    const char* clip;
    float weight, speed;
} kiln_mixed_clip;

/// How a layer is combined with those below it.
typedef struct kiln_layer_options {
    float weight;
    /// Whether it adds to the layers below, and whether its float curves are left out.
    bool additive, without_curves;
    /// The joints that it moves, or none for all, and those that it does not. Each includes its descendants.
    const char* const* joints;
    const char* const* except;
    uint32_t joint_count, except_count;
} kiln_layer_options;

/// The state of one layer. `clip` is null if it plays nothing.
typedef struct kiln_playback {
    const char* clip;
    float time, duration, speed;
    bool loop, paused, finished;
} kiln_playback;

/// An animator's results. The arrays stay valid until the next call that changes the scene.
typedef struct kiln_pose {
    /// For each node of the model: its transform relative to its parent, and its matrix in model space.
    const kiln_transform* transforms;
    const kiln_mat4* matrices;
    /// For each blend shape of the model.
    const float* shape_weights;
    /// `event_count` is the number of events that the last update passed.
    uint32_t node_count, shape_count, event_count;
    /// During the last update.
    kiln_transform root_motion;
} kiln_pose;

/// An event that the last update passed. `weight` is how much its clip shows.
typedef struct kiln_passed_event {
    const char* name;
    const char* clip;
    uint32_t layer;
    float weight;
} kiln_passed_event;

/// Gives the options that a null pointer stands for.
kiln_status kiln_default_play_options(kiln_play_options* options);
/// Makes a set's clips available. `alias` is the first part of names like "moves/Walk", and may be null.
kiln_status kiln_animator_bind(kiln_scene* scene, kiln_instance instance, const kiln_resource* set, const char* alias,
                               uint32_t retarget);
/// Stops a set's clips and removes the set.
kiln_status kiln_animator_unbind(kiln_scene* scene, kiln_instance instance, const kiln_resource* set);
/// Start a clip, or several together. `options` may be null.
kiln_status kiln_animator_play(kiln_scene* scene, kiln_instance instance, const char* clip,
                               const kiln_play_options* options);
kiln_status kiln_animator_play_mix(kiln_scene* scene, kiln_instance instance, const kiln_mixed_clip* clips,
                                   uint32_t count, const kiln_play_options* options);
/// Changes the weights of a layer's mix. There must be one for each of its clips.
kiln_status kiln_animator_set_mix_weights(kiln_scene* scene, kiln_instance instance, uint32_t layer,
                                          const float* weights, uint32_t count);
/// Fades a layer out over `fade` seconds.
kiln_status kiln_animator_stop(kiln_scene* scene, kiln_instance instance, uint32_t layer, float fade);
/// Replace all options of a layer, or only its weight.
kiln_status kiln_animator_set_layer(kiln_scene* scene, kiln_instance instance, uint32_t layer,
                                    const kiln_layer_options* options);
kiln_status kiln_animator_set_layer_weight(kiln_scene* scene, kiln_instance instance, uint32_t layer, float weight);
/// Change the playback of a layer. They fail with `KILN_NOT_FOUND` if it plays nothing.
kiln_status kiln_animator_set_speed(kiln_scene* scene, kiln_instance instance, uint32_t layer, float speed);
kiln_status kiln_animator_set_paused(kiln_scene* scene, kiln_instance instance, uint32_t layer, bool paused);
kiln_status kiln_animator_seek(kiln_scene* scene, kiln_instance instance, uint32_t layer, float seconds);
/// Sets whether root motion is applied to the instance's transform.
kiln_status kiln_animator_set_moves_instance(kiln_scene* scene, kiln_instance instance, bool moves);
/// Sets the weight of the blend shapes with this name. If `weight` is null, the clips decide again.
kiln_status kiln_animator_set_shape_weight(kiln_scene* scene, kiln_instance instance, const char* name,
                                           const float* weight);
/// Blends a whole pose, such as a ragdoll's, over that of the layers, until it is released over `fade` seconds.
kiln_status kiln_animator_hold_pose(kiln_scene* scene, kiln_instance instance, const kiln_transform* pose,
                                    uint32_t count, float weight);
kiln_status kiln_animator_release_pose(kiln_scene* scene, kiln_instance instance, float fade);
/// Give a layer's state, the pose, one of the passed events, and the value of an animated property.
kiln_status kiln_animator_get_playback(kiln_scene* scene, kiln_instance instance, uint32_t layer,
                                       kiln_playback* playback);
kiln_status kiln_animator_get_pose(kiln_scene* scene, kiln_instance instance, kiln_pose* pose);
kiln_status kiln_animator_get_event(kiln_scene* scene, kiln_instance instance, uint32_t index,
                                    kiln_passed_event* event);
kiln_status kiln_animator_get_property(kiln_scene* scene, kiln_instance instance, const char* name, float* value);

// ---- Draw lists

/// What to draw for one view. It keeps its meshes and textures in memory until it is filled again or destroyed.
typedef struct kiln_draw_list kiln_draw_list;

/// What a scene needs in order to cull and to choose LODs.
typedef struct kiln_view {
    /// From the world to the camera, and from there to clip space, whose depth may run from -1 or from 0 to 1.
    kiln_mat4 view, projection;
    /// The picture's height in pixels.
    float height;
    /// Whether each instance keeps its current LOD. Set it for a second view, such as a shadow map or a mirror.
    bool keeps_lods;
} kiln_view;

/// All visible copies of one LOD of one mesh with the same materials. Draw it with one instanced call for each slot.
typedef struct kiln_batch {
    const kiln_mesh* mesh;
    kiln_hash mesh_id;
    /// For each material slot: an index into the list's materials, and the indices to draw.
    const uint32_t* materials;
    const kiln_index_range* ranges;
    uint32_t slot_count, lod;
    /// Its run of the list's copies.
    uint32_t first, count;
    /// Whether its front faces are clockwise, whether it needs the bones, and whether it needs the morph weights.
    bool mirrored, skinned, morphed;
} kiln_batch;

/// The content of a draw list. It is valid until the list is filled again or destroyed.
typedef struct kiln_draws {
    const kiln_batch* batches;
    const kiln_material* materials;
    /// For each copy: its world matrix and its instance. For a skinned one, where its bones start, and for a morphed
    /// one, where its weights start.
    const kiln_mat4* matrices;
    const kiln_instance* instances;
    const uint32_t* first_bones;
    const uint32_t* first_weights;
    /// The skinning matrices, from mesh space to model space, and the weights of the morph targets.
    const kiln_mat4* bones;
    const float* morph_weights;
    /// The same at the last `kiln_scene_end_frame`, or null if there was none.
    const kiln_mat4* previous_matrices;
    const kiln_mat4* previous_bones;
    const float* previous_morph_weights;
    uint32_t batch_count, material_count, copy_count, bone_count, morph_weight_count;
    /// The instances in view, the resources that wait for `kiln_cache_pump`, and those that have just failed to load.
    uint32_t visible, pending, error_count;
    uint64_t triangles;
} kiln_draws;

/// Make and destroy an empty list. Keep it from frame to frame, so that its memory is reused.
kiln_status kiln_draw_list_create(kiln_draw_list** list);
void kiln_draw_list_destroy(kiln_draw_list* list);
/// Fills `list` with what `view` sees, and describes it in `draws`. If `view` is null, it takes all instances in full
/// detail. A mesh or a texture that fails to load does not fail the call: see `error_count`.
kiln_status kiln_scene_collect(kiln_scene* scene, const kiln_view* view, kiln_draw_list* list, kiln_draws* draws);
/// Gives the status of one of the list's errors, and the file and the cause. Each is reported once.
kiln_status kiln_draw_list_get_error(const kiln_draw_list* list, uint32_t index, kiln_status* status, const char** file,
                                     const char** cause);
/// Gives the extensions of one of the list's materials. A plain material has values that have no effect.
kiln_status kiln_draw_list_get_extensions(const kiln_draw_list* list, uint32_t material,
                                          kiln_material_extensions* extensions);
/// Morphs and skins the first `count` vertices of a batch's mesh on the CPU, for one of its copies, counted from 0.
/// It writes three floats for each into `positions`, and into `normals` unless that is null.
kiln_status kiln_draw_list_deform(const kiln_draw_list* list, uint32_t batch, uint32_t copy, uint32_t count,
                                  float* positions, float* normals);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)

#endif
