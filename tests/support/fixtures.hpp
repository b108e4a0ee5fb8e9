#pragma once

#include <functional>
#include <string>

#include "image/image.hpp"
#include "kiln/texture.hpp"
#include "make_art/3ds_file.hpp"
#include "make_art/fbx_file.hpp"
#include "make_art/obj_text.hpp"

namespace kiln::test {

using art::FbxFile;
using art::File3ds;
using art::Shape;
using pipeline::Image;
using pipeline::Texel;

inline constexpr Texel red = {255, 0, 0, 255};
inline constexpr Texel green = {0, 255, 0, 255};
inline constexpr Texel blue = {0, 0, 255, 255};
inline constexpr Texel white = {255, 255, 255, 255};

[[nodiscard]] Image paint(int width, int height, const std::function<Texel(int x, int y)>& color_at);
/// Red at the top left, green at the top right, blue at the bottom left, and white.
[[nodiscard]] Image four_colors(int side);
[[nodiscard]] std::string png(const Image& image);
[[nodiscard]] std::string plain_png(const Texel& color);
[[nodiscard]] Texel texel(int r, int g, int b, int a = 255);

[[nodiscard]] Image decoded(const Texture& texture, std::size_t mip = 0);
/// Over the first `channels`, in decibels.
[[nodiscard]] double psnr(const Image& a, const Image& b, std::size_t channels = 3);

[[nodiscard]] glm::dmat4 moved(double x, double y, double z);
[[nodiscard]] glm::dmat4 scaled(double x, double y, double z);
/// About the axis 0, 1 or 2.
[[nodiscard]] glm::dmat4 turned(int axis, double degrees);

/// From (0, 0, 0) to (1, 1, 1).
[[nodiscard]] Shape cube();
[[nodiscard]] std::string obj(const Shape& shape);
/// A quad whose one material, `paint`, is in `library`.
[[nodiscard]] std::string painted_quad(const std::string& library);
[[nodiscard]] FbxFile textured_fbx(const std::string& texture, const std::string& content = "");

/// A column 0.2 wide and 2 high. Its foot is on the bone `Upper`, at the origin; its top on `Lower`, 1 above that.
/// In the take `Rig|Bend`, `Lower` turns steadily to 90 degrees about Z in one second.
struct Arm {
    FbxFile file;
    FbxFile::Id upper = 0;
    FbxFile::Id lower = 0;
    FbxFile::Id mesh = 0;
    FbxFile::Id skin = 0;
    FbxFile::Id bend = 0;

    explicit Arm(bool with_mesh = true);

    /// Where the top's corner at (0.1, 2, 0.1) is when `Lower` has turned that far.
    [[nodiscard]] static glm::dvec3 tip(double degrees);
};

} // namespace kiln::test
