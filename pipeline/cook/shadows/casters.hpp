#pragma once

#include <functional>
#include <map>

#include "cook/shadows/triangle_rows.hpp"
#include "kiln/model.hpp"
#include "kiln/quadtree.hpp"
#include "kiln/texture.hpp"

namespace kiln::pipeline {

/// Gives a cooked file by its name in the output folder, or fails.
using OpenCooked = std::function<Blob(const std::string& name)>;

/// Placed models, as far as they stop light: their rigid meshes at full detail and at rest, with the holes of their
/// cut-outs. What is blended stops it where it is more than half there.
class Casters {
public:
    explicit Casters(OpenCooked open) : open_(std::move(open)) {}

    void add(const std::string& model, const glm::mat4& matrix);

    /// Any number of threads may ask at once, each with its own room to work in.
    [[nodiscard]] bool stop(Ray ray, std::vector<Quadtree::Crossing>& room) const;

private:
    /// One channel of a texture.
    struct Mask {
        glm::ivec2 size{0};
        std::vector<std::uint8_t> values;
    };

    struct Slot {
        IndexRange range;
        bool solid = true;
        float opacity = 1.0F;
        float cutoff = 0.0F;
        std::vector<std::pair<const Mask*, TextureSampling>> masks;
    };

    struct Shape {
        explicit Shape(Mesh own);
        Shape(const Shape&) = delete;
        Shape& operator=(const Shape&) = delete;

        Mesh mesh;
        detail::MeshSearch search{mesh};
        TriangleRows triangles{search};
        std::array<std::optional<VertexStream>, 2> uvs;
        std::optional<VertexStream> colors;
    };

    struct Piece {
        [[nodiscard]] bool is_there(std::size_t place, const glm::vec2& shares) const;

        const Shape* shape = nullptr;
        glm::mat4 matrix{1.0F};
        std::vector<Slot> slots;
    };

    struct Copy {
        const Piece* piece = nullptr;
        glm::dmat4x3 to_mesh{1.0};
    };

    [[nodiscard]] const std::vector<Piece>& pieces_of(const std::string& name);
    [[nodiscard]] Slot slot_of(const Material& material, const std::string& model);
    [[nodiscard]] const Mask& mask_of(const std::string& texture, std::size_t channel);

    OpenCooked open_;
    std::map<std::string, std::vector<Piece>> models_;
    std::map<std::string, Shape> shapes_;
    std::map<std::pair<std::string, std::size_t>, Mask> masks_;
    std::vector<Copy> copies_;
    Quadtree tree_;
    float top_ = std::numeric_limits<float>::lowest();
};

} // namespace kiln::pipeline
