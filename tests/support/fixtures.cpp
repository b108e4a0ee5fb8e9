#include "support/fixtures.hpp"

#include <cmath>

#include <glm/ext/matrix_transform.hpp>

namespace kiln::test {

Image paint(int width, int height, const std::function<Texel(int, int)>& color_at) {
    Image image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), {}, {}};
    for (int index = 0; index < width * height; ++index) {
        image.texels.push_back(color_at(index % width, index / width));
    }
    return image;
}

Image four_colors(int side) {
    return paint(side, side, [side](int x, int y) {
        return std::array{red, green, blue, white}[2 * x / side + 2 * (2 * y / side)];
    });
}

std::string png(const Image& image) {
    return std::string(pipeline::as_text(pipeline::write_png(image)));
}

std::string plain_png(const Texel& color) {
    return png(paint(4, 4, [&](int, int) { return color; }));
}

Texel texel(int r, int g, int b, int a) {
    return {static_cast<std::uint8_t>(r), static_cast<std::uint8_t>(g), static_cast<std::uint8_t>(b),
            static_cast<std::uint8_t>(a)};
}

Image decoded(const Texture& texture, std::size_t mip) {
    const Mip stored = texture.mip(mip);
    Image image{stored.width, stored.height, std::vector<Texel>(std::size_t{stored.width} * stored.height), {}};
    decode_mip(texture.format(), stored,
               {reinterpret_cast<std::uint8_t*>(image.texels.data()), image.texels.size() * 4});
    return image;
}

double psnr(const Image& a, const Image& b, std::size_t channels) {
    double sum = 0.0;
    for (std::size_t index = 0; index < a.texels.size() * channels; ++index) {
        sum +=
            std::pow(a.texels[index / channels][index % channels] - b.texels.at(index / channels)[index % channels], 2);
    }
    return 10 * std::log10(255.0 * 255.0 * static_cast<double>(a.texels.size() * channels) / std::max(sum, 1e-9));
}

glm::dmat4 moved(double x, double y, double z) {
    return glm::translate(glm::dmat4(1.0), {x, y, z});
}

glm::dmat4 scaled(double x, double y, double z) {
    return glm::scale(glm::dmat4(1.0), {x, y, z});
}

glm::dmat4 turned(int axis, double degrees) {
    return glm::rotate(glm::dmat4(1.0), glm::radians(degrees), glm::dmat3(1.0)[axis]);
}

Shape cube() {
    return art::box({0, 0, 0}, {1, 1, 1});
}

std::string obj(const Shape& shape) {
    return art::obj_text({{"Thing", shape, ""}});
}

std::string painted_quad(const std::string& library) {
    return art::obj_text({{"Quad", art::quad(), "paint"}}, library);
}

FbxFile textured_fbx(const std::string& texture, const std::string& content) {
    FbxFile file;
    file.add_texture(file.add_material(file.add_mesh("Quad", art::quad()), "paint", {0.5, 0.5, 0.5}), "DiffuseColor",
                     texture, content);
    return file;
}

Arm::Arm(bool with_mesh)
    : upper(file.add_node("Upper", FbxFile::scene_root, "LimbNode")),
      lower(file.add_node("Lower", upper, "LimbNode")),
      bend(file.add_take("Rig|Bend", 0, 1)) {
    file.set(lower, "Lcl Translation", 0, 1, 0);
    std::vector<FbxFile::Key> keys;
    for (int frame = 0; frame <= 30; ++frame) {
        keys.push_back({frame / 30.0, static_cast<float>(3 * frame)});
    }
    file.animate(bend, lower, "Lcl Rotation", 2, keys);
    if (!with_mesh) {
        return;
    }
    const Shape column = art::box({-0.1, 0, -0.1}, {0.1, 2, 0.1});
    mesh = file.add_mesh("Column", column);
    skin = file.add_skin(FbxFile::geometry_of(mesh));
    std::array<std::vector<std::int32_t>, 2> ends;
    for (std::int32_t position = 0; position < std::ssize(column.positions); ++position) {
        ends[column.positions[position].y > 1 ? 1 : 0].push_back(position);
    }
    file.add_cluster(skin, upper, ends[0], std::vector(ends[0].size(), 1.0), moved(0, 0, 0));
    file.add_cluster(skin, lower, ends[1], std::vector(ends[1].size(), 1.0), moved(0, 1, 0));
}

glm::dvec3 Arm::tip(double degrees) {
    return moved(0, 1, 0) * turned(2, degrees) * glm::dvec4(0.1, 1, 0.1, 1);
}

} // namespace kiln::test
