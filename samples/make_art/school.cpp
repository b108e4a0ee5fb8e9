#include "make_art/school.hpp"

#include <array>

#include <fmt/core.h>

namespace kiln::art {
namespace {

void add_leg(Pieces& pieces, double x, double z, double height) {
    constexpr double radius = 0.016;
    pieces.add("Steel", lathe({{0, 0}, {radius, 0}, {radius, height}, {0, height}}, 10).transformed(moved({x, 0, z})));
}

/// It faces -Z.
std::string chair() {
    Pieces pieces;
    for (const double x : {-0.18, 0.18}) {
        add_leg(pieces, x, -0.17, 0.43);
        add_leg(pieces, x, 0.19, 0.84);
    }
    pieces.add("Paint", {-0.21, 0.43, -0.21}, {0.21, 0.455, 0.175});
    pieces.add("Paint", {-0.21, 0.66, 0.155}, {0.21, 0.86, 0.175});
    return pieces.obj("Chair", "school.mtl");
}

std::string desk() {
    Pieces pieces;
    for (const double x : {-0.33, 0.33}) {
        add_leg(pieces, x, -0.2, 0.72);
        add_leg(pieces, x, 0.2, 0.72);
    }
    pieces.add("Beech", {-0.38, 0.72, -0.26}, {0.38, 0.75, 0.26});
    pieces.add("Steel", {-0.33, 0.58, -0.2}, {0.33, 0.59, 0.2});
    return pieces.obj("Desk", "school.mtl");
}

/// Eight metres by ten, with the board at -Z and three windows at -X.
std::string room() {
    Pieces pieces;
    for (int plank = 0; plank < 20; ++plank) {
        pieces.add(fmt::format("Floor{}", plank * plank % 7 % 3), {-4 + 0.4 * plank, -0.1, -5},
                   {-3.6 + 0.4 * plank, 0, 5});
    }
    pieces.add("Plaster", {-4.2, 3.2, -5.2}, {4.2, 3.3, 5.2});
    pieces.add("Plaster", {-4.2, 0, -5.2}, {4.2, 3.2, -5});
    pieces.add("Plaster", {-4.2, 0, 5}, {4.2, 3.2, 5.2});
    pieces.add("Plaster", {4, 0, -5}, {4.2, 3.2, 5});
    pieces.add("Plaster", {-4.2, 2.9, -5}, {-4, 3.2, 5});
    pieces.add("Panel", {-4.2, 0, -5}, {-3.97, 0.9, 5});
    pieces.add("Panel", {-3.97, 0, -5}, {4, 0.9, -4.97});
    pieces.add("Beech", {-4.22, 0.9, -5}, {-3.88, 0.94, 5});
    for (const double z : {-5.0, -2.0, 1.0, 4.0}) {
        pieces.add("Plaster", {-4.2, 0.94, z}, {-4, 2.9, z + 1});
    }
    for (const double z : {-3.0, 0.0, 3.0}) {
        pieces.add("Frame", {-4.13, 0.94, z - 0.03}, {-4.07, 2.9, z + 0.03});
        pieces.add("Frame", {-4.12, 2.2, z - 1}, {-4.08, 2.26, z + 1});
    }
    pieces.add("Beech", {-2.3, 1.05, -5}, {2.3, 2.55, -4.96});
    pieces.add("Slate", {-2.22, 1.13, -4.96}, {2.22, 2.47, -4.95});
    for (const glm::dvec2 lamp : {glm::dvec2(-1.8, -1.5), {1.8, -1.5}, {-1.8, 2}, {1.8, 2}}) {
        pieces.add("Lamp", {lamp.x - 0.5, 3.14, lamp.y - 0.12}, {lamp.x + 0.5, 3.2, lamp.y + 0.12});
    }
    return pieces.obj("Room", "school.mtl");
}

constexpr auto paints = std::to_array<Paint>({{"Paint", {0.75, 0.14, 0.05}, 0.45},
                                              {"Steel", {0.05, 0.06, 0.08}, 0.35},
                                              {"Beech", {0.72, 0.48, 0.24}, 0.5},
                                              {"Floor0", {0.36, 0.2, 0.09}, 0.5},
                                              {"Floor1", {0.41, 0.24, 0.11}, 0.5},
                                              {"Floor2", {0.32, 0.17, 0.08}, 0.5},
                                              {"Plaster", {0.85, 0.8, 0.68}, 1},
                                              {"Panel", {0.16, 0.36, 0.36}, 0.7},
                                              {"Frame", {0.9, 0.9, 0.9}, 0.6},
                                              {"Slate", {0.03, 0.09, 0.06}, 0.8},
                                              {"Lamp", {0, 0, 0}, 1, {1, 0.95, 0.8}}});

} // namespace

Files school_files() {
    return {{"chair.obj", chair()}, {"desk.obj", desk()}, {"room.obj", room()}, {"school.mtl", mtl_text(paints)}};
}

} // namespace kiln::art
