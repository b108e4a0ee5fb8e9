// Draws models of a pack with Vulkan and no window, and writes the last frame as a PAM image.
//     kiln build samples/art -o out --pack art.kpack --set layout=interleaved
//     vulkan_sample art.kpack picture.pam props/crate.obj.kmodel creatures/sprout.fbx.kmodel creatures/sprout.fbx.kanim

#include <cstdio>
#include <fstream>

#include "parade.hpp"
#include "renderer.hpp"

int main(int count, char** arguments) {
    std::vector<std::string> words(arguments + 1, arguments + count);
    const bool is_lit = std::erase(words, "--unlit") == 0;
    if (words.size() < 3) {
        std::fputs("usage: vulkan_sample [--unlit] PACK PICTURE.pam MODEL [SET] [MODEL [SET]]...\n", stderr);
        return 2;
    }
    kiln::Mounts mounts;
    kiln::ResourceCache cache(mounts);
    kiln::Scene scene(cache);
    const auto added =
        mounts.add(words[0]).and_then([&] { return sample::add_parade(scene, cache, std::span(words).subspan(2)); });
    if (!added) {
        std::fprintf(stderr, "%s\n", added.error().message().c_str());
        return 1;
    }

    const kiln::Camera camera = sample::parade_camera();
    sample::Gpu gpu;
    sample::Renderer renderer(gpu, {camera.size.x, camera.size.y});
    kiln::DrawList list;
    std::span<const std::byte> picture;
    for (int frame = 0; frame < sample::parade_frames; ++frame) {
        scene.update(sample::parade_step);
        scene.collect(camera, list);
        for (const kiln::Error& error : list.errors()) {
            std::fprintf(stderr, "%s\n", error.message().c_str());
        }
        picture = renderer.draw(list, camera.projection_matrix(kiln::ClipSpace::Vulkan) * camera.view_matrix(),
                                is_lit ? glm::normalize(glm::vec3(-0.4F, -0.7F, -0.6F)) : glm::vec3(0.0F));
    }
    std::printf("%zu instances, %zu triangles, %zu draw calls, %zu pipelines, %zu mesh uploads, %zu texture uploads\n",
                list.visible(), static_cast<std::size_t>(list.triangles()), renderer.draw_calls,
                renderer.pipeline_count(), renderer.mesh_uploads, renderer.texture_uploads);

    std::ofstream file(words[1], std::ios::binary);
    file << "P7\nWIDTH " << camera.size.x << "\nHEIGHT " << camera.size.y
         << "\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n";
    if (!file.write(reinterpret_cast<const char*>(picture.data()), static_cast<std::streamsize>(picture.size()))
             .flush()) {
        std::fprintf(stderr, "%s: it could not be written\n", words[1].c_str());
        return 1;
    }
    return 0;
}
