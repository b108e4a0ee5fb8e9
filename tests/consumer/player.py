"""Does what player.c does, through ctypes, and with an allocator of its own.

player.py LIBRARY PACK SOURCE CLIP
"""

import ctypes as c
import sys

library, pack, source, clip = sys.argv[1:]
kiln = c.CDLL(library)
kiln.kiln_last_error.restype = c.c_char_p
libc = c.CDLL(None)
libc.malloc.restype = c.c_void_p
MODEL, ANIMATION_SET = 0, 2


def struct(*groups):
    fields = [(name, kind) for kind, names in groups for name in names.split()]
    return type("Struct", (c.Structure,), {"_fields_": fields})


Allocate = c.CFUNCTYPE(c.c_void_p, c.c_void_p, c.c_size_t)
Free = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_size_t)
Allocator = struct((Allocate, "allocate"), (Free, "free"), (c.c_void_p, "user"))
Instance = struct((c.c_uint32, "index generation"))
Range = struct((c.c_uint32, "first count"))
Playback = struct((c.c_char_p, "clip"), (c.c_float, "time duration speed"), (c.c_bool, "loop paused finished"))
MeshLod = struct(
    (c.c_float, "error"), (c.c_uint32, "vertex_count"), (c.c_void_p * 4, "arrays"), (c.c_uint32 * 3, "counts")
)
Batch = struct(
    (c.c_void_p, "mesh"),
    (c.c_uint64 * 2, "mesh_id"),
    (c.POINTER(c.c_uint32), "materials"),
    (c.POINTER(Range), "ranges"),
    (c.c_uint32, "slot_count lod first count"),
    (c.c_bool, "mirrored skinned morphed"),
)
Draws = struct(
    (c.POINTER(Batch), "batches"),
    (c.c_void_p, "materials"),
    (c.POINTER(c.c_float * 16), "matrices"),
    (c.c_void_p, "instances first_bones first_weights bones morph_weights"),
    (c.c_void_p, "previous_matrices previous_bones previous_morph_weights"),
    (c.c_uint32, "batch_count material_count copy_count bone_count morph_weight_count visible pending error_count"),
    (c.c_uint64, "triangles"),
)


def call(name, *arguments):
    if getattr(kiln, "kiln_" + name)(*arguments) != 0:
        sys.exit(kiln.kiln_last_error().decode())


def get(kind, name, *arguments):
    result = kind()
    call(name, *arguments, c.byref(result))
    return result


held = {}


@Allocate
def allocate(_user, size):
    memory = libc.malloc(c.c_size_t(size))
    held[memory] = size
    return memory


@Free
def free(_user, memory, size):
    if held.get(memory) == size:
        del held[memory]
    libc.free(c.c_void_p(memory))


call("set_allocator", c.byref(Allocator(allocate, free)))
assert kiln.kiln_set_allocator(c.byref(Allocator(allocate))) != 0, "it is refused, and the first one stays"
before = len(held)
mounts = get(c.c_void_p, "mounts_create")
assert len(held) > before, "small objects must come from the allocator too"
call("mounts_add", mounts, pack.encode(), False)
cache = get(c.c_void_p, "cache_create", mounts, c.c_uint64(64 << 20))
scene = get(c.c_void_p, "scene_create", cache)
draw_list = get(c.c_void_p, "draw_list_create")
model = get(c.c_void_p, "cache_load", cache, MODEL, f"{source}.kmodel".encode())
clips = get(c.c_void_p, "cache_load", cache, ANIMATION_SET, f"{source}.kanim".encode())
actor = get(Instance, "scene_add", scene, model, None, None)
call("animator_bind", scene, actor, clips, None, 0)
assert kiln.kiln_animator_play(scene, actor, b"no such clip", None) == 1
assert b"no such clip" in kiln.kiln_last_error()
call("animator_play", scene, actor, clip.encode(), None)
call("scene_update", scene, c.c_float(0.5))

draws = get(Draws, "scene_collect", scene, None, draw_list)
playback = get(Playback, "animator_get_playback", scene, actor, 0)
heights = []
for index, batch in enumerate(draws.batches[: draws.batch_count]):
    count = get(MeshLod, "mesh_get_lod", c.c_void_p(batch.mesh), batch.lod).vertex_count
    positions = (c.c_float * 3 * count)()
    call("draw_list_deform", draw_list, index, 0, count, positions, None)
    matrix = draws.matrices[batch.first]
    heights += [matrix[1] * x + matrix[5] * y + matrix[9] * z + matrix[13] for x, y, z in positions]
print(f"{draws.triangles} triangles, {playback.clip.decode()} at {playback.time:.2f} s, top at {max(heights):.3f}")

kiln.kiln_mounts_destroy(mounts)
kiln.kiln_cache_destroy(cache)
kiln.kiln_resource_destroy(model)
kiln.kiln_resource_destroy(clips)
kiln.kiln_scene_destroy(scene)
kiln.kiln_draw_list_destroy(draw_list)
assert not held, f"memory was not given back: {sorted(held.values())}"
