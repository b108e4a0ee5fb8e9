#pragma once

#include <deque>
#include <functional>
#include <map>

#include "kiln/model.hpp"
#include "kiln/quadtree.hpp"
#include "kiln/texture.hpp"
#include "mesh_search.hpp"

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

    struct Piece {
        Piece(Mesh own, const glm::mat4& to_model);
        Piece(const Piece&) = delete;
        Piece& operator=(const Piece&) = delete;

        [[nodiscard]] bool is_there(std::size_t place, const glm::vec2& shares) const;

        Mesh mesh;
        world::MeshSearch search{mesh};
        glm::mat4 matrix;
        std::array<std::optional<VertexStream>, 2> uvs;
        std::optional<VertexStream> colors;
        std::vector<Slot> slots;
    };

    struct Copy {
        const Piece* piece = nullptr;
        glm::dmat4x3 to_mesh{1.0};
    };

    [[nodiscard]] const std::deque<Piece>& pieces_of(const std::string& name);
    [[nodiscard]] Slot slot_of(const Material& material, const std::string& model);
    [[nodiscard]] const Mask& mask_of(const std::string& texture, std::size_t channel);

    OpenCooked open_;
    std::map<std::string, std::deque<Piece>> models_;
    std::map<std::pair<std::string, std::size_t>, Mask> masks_;
    std::vector<Copy> copies_;
    Quadtree tree_;
    float top_ = std::numeric_limits<float>::lowest();
};

} // namespace kiln::pipeline
