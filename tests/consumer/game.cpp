#include <cstdio>

#include <kiln/model.hpp>

int main() {
    const auto model = kiln::open_file<kiln::Model>("assets/roof.obj.kmodel");
    const auto mesh = model.and_then([](const kiln::Model& opened) { return kiln::open_mesh(opened, 0); });
    if (!mesh) {
        std::puts(mesh.error().message().c_str());
        return 1;
    }
    std::printf("%zu triangles\n", mesh->lod(0).triangle_count());
    return 0;
}
