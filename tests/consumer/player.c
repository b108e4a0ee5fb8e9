// Loads a pack through the C API, plays a clip and reads a draw list.
//     player PACK SOURCE CLIP

#include <stdio.h>
#include <stdlib.h>

#include <kiln/kiln.h>

static void check(kiln_status status) {
    if (status != KILN_OK) {
        fprintf(stderr, "%s\n", kiln_last_error());
        exit(1);
    }
}

static kiln_resource* load(kiln_cache* cache, uint32_t kind, const char* source, const char* suffix) {
    char name[256];
    kiln_resource* resource = NULL;
    snprintf(name, sizeof name, "%s%s", source, suffix);
    check(kiln_cache_load(cache, kind, name, &resource));
    return resource;
}

// Returns the world height of the highest vertex of a batch's first copy.
static float top_of(const kiln_draw_list* list, const kiln_draws* draws, uint32_t batch) {
    const float* matrix = draws->matrices[draws->batches[batch].first].m;
    kiln_mesh_info mesh;
    check(kiln_mesh_get_info(draws->batches[batch].mesh, &mesh));
    float* positions = malloc(3 * sizeof(float) * mesh.vertex_count);
    check(kiln_draw_list_deform(list, batch, 0, mesh.vertex_count, positions, NULL));
    float top = -1e30F;
    for (const float* at = positions; at < positions + 3 * mesh.vertex_count; at += 3) {
        const float height = matrix[1] * at[0] + matrix[5] * at[1] + matrix[9] * at[2] + matrix[13];
        top = height > top ? height : top;
    }
    free(positions);
    return top;
}

int main(int count, char** arguments) {
    if (count != 4 || kiln_api_version() != KILN_API_VERSION) {
        return 2;
    }
    kiln_mounts* mounts = NULL;
    kiln_cache* cache = NULL;
    kiln_scene* scene = NULL;
    kiln_draw_list* list = NULL;
    check(kiln_mounts_create(&mounts));
    check(kiln_mounts_add(mounts, arguments[1], false));
    check(kiln_cache_create(mounts, 64 << 20, &cache));
    check(kiln_scene_create(cache, &scene));
    check(kiln_draw_list_create(&list));

    kiln_resource* model = load(cache, KILN_MODEL, arguments[2], ".kmodel");
    kiln_resource* set = load(cache, KILN_ANIMATION_SET, arguments[2], ".kanim");
    kiln_instance actor;
    check(kiln_scene_add(scene, model, NULL, "actor", &actor));
    check(kiln_animator_bind(scene, actor, set, NULL, KILN_RETARGET_AUTO));
    check(kiln_animator_play(scene, actor, arguments[3], NULL));
    kiln_resource_destroy(model);
    kiln_resource_destroy(set);
    kiln_cache_destroy(cache);
    kiln_mounts_destroy(mounts);

    kiln_draws draws;
    kiln_playback playback;
    check(kiln_scene_update(scene, 0.5F));
    check(kiln_scene_collect(scene, NULL, list, &draws));
    check(kiln_animator_get_playback(scene, actor, 0, &playback));
    unsigned triangles = 0;
    float top = -1e30F;
    for (uint32_t batch = 0; batch < draws.batch_count; ++batch) {
        const float height = top_of(list, &draws, batch);
        top = height > top ? height : top;
        for (uint32_t slot = 0; slot < draws.batches[batch].slot_count; ++slot) {
            triangles += draws.batches[batch].count * draws.batches[batch].ranges[slot].count / 3;
        }
    }
    printf("%u triangles, %s at %.2f s, top at %.3f\n", triangles, playback.clip, playback.time, top);
    kiln_scene_destroy(scene);
    kiln_draw_list_destroy(list);
    return 0;
}
