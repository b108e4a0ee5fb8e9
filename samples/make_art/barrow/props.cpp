#include <array>
#include <numbers>

#include "make_art/barrow/barrow.hpp"

namespace kiln::art {
namespace {

using glm::dvec3;

constexpr double pi = std::numbers::pi;

constexpr auto paints = std::to_array<Paint>({{"Bark", {0.16, 0.09, 0.05}},
                                              {"Needles", {0.05, 0.19, 0.08}},
                                              {"Tips", {0.09, 0.27, 0.1}},
                                              {"Leaves", {0.24, 0.38, 0.06}},
                                              {"Autumn", {0.72, 0.28, 0.04}},
                                              {"Blades", {0.22, 0.38, 0.07}},
                                              {"Petals", {0.9, 0.82, 0.55}},
                                              {"Stone", {0.27, 0.26, 0.25}},
                                              {"Wall", {1, 1, 1}, 0.9, {}, "../maps/wall.png"},
                                              {"Floor", {1, 1, 1}, 0.7, {}, "../maps/floor.png"},
                                              {"Slate", {0.1, 0.14, 0.24}, 0.6},
                                              {"Wood", {0.3, 0.15, 0.06}},
                                              {"Iron", {0.05, 0.05, 0.06}, 0.5},
                                              {"Steel", {0.7, 0.74, 0.8}, 0.3},
                                              {"Cloth", {0.45, 0.03, 0.04}},
                                              {"Gold", {0.9, 0.55, 0.08}, 0.3, {0.35, 0.2, 0.02}},
                                              {"Gem", {0.05, 0.6, 0.8}, 0.2, {0.02, 0.3, 0.45}},
                                              {"Heart", {0.8, 0.04, 0.08}, 0.3, {0.4, 0.01, 0.03}},
                                              {"Flame", {0, 0, 0}, 1, {2.4, 1.1, 0.25}}});

/// With each corner moved by up to so much.
Shape roughened(Shape shape, double reach, int seed) {
    for (std::int64_t index = 0; index < std::ssize(shape.positions); ++index) {
        shape.positions[index] +=
            (dvec3(chance(index, 0, seed), chance(index, 1, seed), chance(index, 2, seed)) - 0.5) * (2 * reach);
    }
    return shape;
}

Shape post(double radius, double bottom, double top, int sides = 8) {
    return lathe({{0, bottom}, {radius, bottom}, {radius, top}, {0, top}}, sides);
}

Shape crystal(double radius, double middle) {
    return lathe({{0, middle - 1.5 * radius},
                  {radius, middle},
                  {0.6 * radius, middle + 0.6 * radius},
                  {0, middle + 0.6 * radius}},
                 6);
}

using Models = std::map<std::string, Pieces>;

void add_nature(Models& models) {
    for (const char* tree : {"pine", "oak", "maple"}) {
        models[tree].add("Bark", lathe({{0, -0.8}, {0.42, -0.8}, {0.24, 0.5}, {0.16, 3.6}, {0, 3.6}}, 6));
    }
    for (int tier = 0; tier < 4; ++tier) {
        const double base = 2.2 + 1.25 * tier;
        models["pine"].add(
            tier % 2 == 0 ? "Needles" : "Tips",
            roughened(lathe({{0, base + 0.3}, {2.1 - 0.42 * tier, base}, {0, base + 2.4}}, 8), 0.13, tier));
    }
    int seed = 0;
    for (const glm::dvec4 crown :
         {glm::dvec4(0, 4.7, 0, 1.9), {1.3, 3.7, 0.4, 1.25}, {-1.1, 3.8, -0.7, 1.35}, {-0.3, 3.6, 1.2, 1.1}}) {
        models["oak"].add("Leaves", roughened(sphere(crown.w, 5, 7), 0.2, ++seed).transformed(moved(crown)));
        models["maple"].add("Autumn", roughened(sphere(crown.w, 5, 7), 0.2, ++seed).transformed(moved(crown)));
    }
    models["rock"].add("Stone", roughened(sphere(1, 4, 6), 0.22, 3).transformed(moved({0, 0.15, 0})));
    for (int blade = 0; blade < 14; ++blade) {
        const glm::dmat4 place =
            turned(blade * 2.4, {0, 1, 0}) * moved({0.7 * chance(blade, 0, 7), 0, 0}) * turned(-0.25, {0, 0, 1});
        const double height = 0.25 + 0.25 * chance(blade, 1, 7);
        models["flowers"].add("Blades", lathe({{0.035, -0.15}, {0, height}}, 3).transformed(place));
        if (blade % 3 == 0) {
            models["flowers"].add("Petals", crystal(0.05, height).transformed(place));
        }
    }
}

/// On a grid of four metres. A wall runs along X, and is five high.
void add_masonry(Models& models) {
    models["floor"].add_tiled("Floor", {-2, -0.4, -2}, {2, 0, 2});
    models["roof"].add_tiled("Floor", {-2, 5, -2}, {2, 5.5, 2});
    models["roof"].add("Wood", {-2, 4.7, -0.18}, {2, 5, 0.18});
    models["wall"].add_tiled("Wall", {-2, -0.5, -0.35}, {2, 6, 0.35});
    models["doorway"].add_tiled("Wall", {-2, 3.6, -0.35}, {2, 6, 0.35});
    models["doorway"].add("Stone", {-1.8, 3.5, -0.45}, {1.8, 4, 0.45});
    for (const double side : {-1.0, 1.0}) {
        models["doorway"].add_tiled("Wall", {1.8 * side - 0.2, -0.5, -0.35}, {1.8 * side + 0.2, 3.6, 0.35});
        models["doorway"].add("Stone", {1.55 * side - 0.15, -0.5, -0.42}, {1.55 * side + 0.15, 3.5, 0.42});
        models["wall"].add_tiled("Wall", {side - 0.5, 6, -0.35}, {side + 0.5, 6.8, 0.35});
        models["doorway"].add_tiled("Wall", {side - 0.5, 6, -0.35}, {side + 0.5, 6.8, 0.35});
        models["door"].add("Iron", {-1.45, 1.7 + side, -0.13}, {1.45, 1.9 + side, 0.13});
    }
    models["door"].add("Wood", {-1.5, -0.1, -0.1}, {1.5, 3.55, 0.1});
    models["door"].add("Gold", {-0.18, 1.3, -0.16}, {0.18, 1.75, 0.16});
    models["pillar"].add(
        "Stone",
        lathe({{0, -0.6}, {0.7, -0.6}, {0.7, 0.4}, {0.48, 0.6}, {0.44, 4.4}, {0.7, 4.7}, {0.7, 5}, {0, 5}}, 8));
    models["tower"].add_tiled("Wall", {-1.5, -0.5, -1.5}, {1.5, 9, 1.5});
    models["tower"].add("Stone", {-1.75, 9, -1.75}, {1.75, 9.5, 1.75});
    models["tower"].add("Slate",
                        lathe({{0, 9.5}, {2.7, 9.5}, {1.2, 11.2}, {0, 14}}, 4).transformed(turned(pi / 4, {0, 1, 0})));
    models["altar"].add("Stone", lathe({{0, 0}, {1.5, 0}, {1.5, 0.2}, {0.5, 0.2}, {0.35, 0.8}, {0.6, 1}, {0, 1}}, 8));
}

void add_furniture(Models& models) {
    models["brazier"].add(
        "Iron", lathe({{0, -0.2}, {0.35, -0.2}, {0.3, 0.05}, {0.07, 0.2}, {0.07, 1}, {0.42, 1.3}, {0, 1.2}}, 8));
    models["brazier"].add("Flame", roughened(sphere(0.22, 3, 6), 0.04, 1).transformed(moved({0, 1.22, 0})));
    models["barrel"].add("Wood", lathe({{0, 0}, {0.4, 0}, {0.5, 0.35}, {0.5, 0.75}, {0.4, 1.1}, {0, 1.05}}, 10));
    models["barrel"].add("Iron", post(0.51, 0.3, 0.38, 10));
    models["barrel"].add("Iron", post(0.51, 0.72, 0.8, 10));
    models["banner"].add("Cloth", {-0.6, 1.7, 0.37}, {0.6, 4.2, 0.4});
    models["banner"].add("Iron", {-0.75, 4.2, 0.35}, {0.75, 4.28, 0.45});
    models["banner"].add(
        "Gold", box({-0.22, -0.22, 0}, {0.22, 0.22, 0.02}).transformed(moved({0, 3, 0.4}) * turned(pi / 4, {0, 0, 1})));
}

/// A weapon's grip is at the origin, and it points along +Z.
void add_items(Models& models) {
    const glm::dmat4 forwards = turned(pi / 2, {1, 0, 0});
    models["sword"].add("Wood", post(0.025, -0.12, 0.1).transformed(forwards));
    models["sword"].add("Gold", {-0.03, -0.15, 0.09}, {0.03, 0.15, 0.14});
    models["sword"].add("Steel", lathe({{0.06, 0.14}, {0.055, 0.9}, {0, 1.08}}, 4).transformed(forwards));
    models["mace"].add("Wood", post(0.03, -0.12, 0.7).transformed(forwards));
    models["mace"].add("Iron", roughened(sphere(0.14, 4, 6), 0.035, 2).transformed(moved({0, 0, 0.76})));
    models["gem"].add("Gem", crystal(0.26, 0.9));
    models["ember"].add("Flame", crystal(0.3, 1.65));
    for (const double side : {-1.0, 1.0}) {
        models["heart"].add("Heart", ball({0, 0, 0}, {0.15, 0.27, 0.11})
                                         .transformed(moved({0.08 * side, 0.9, 0}) * turned(-0.6 * side, {0, 0, 1})));
        models["key"].add("Gold", {0, 0.72 + 0.07 * side, -0.03}, {0.2, 0.79 + 0.07 * side, 0.03});
    }
    models["key"].add("Gold", post(0.04, 0.62, 1.2));
    models["key"].add("Gold", lathe({{0.1, 0}, {0.15, -0.04}, {0.2, 0}, {0.15, 0.04}, {0.1, 0}}, 10)
                                  .transformed(moved({0, 1.34, 0}) * forwards));
}

} // namespace

Files barrow_props() {
    Models models;
    add_nature(models);
    add_masonry(models);
    add_furniture(models);
    add_items(models);
    Files files = {{"props/props.mtl", mtl_text(paints)}};
    for (const auto& [name, pieces] : models) {
        files["props/" + name + ".obj"] = pieces.obj(name, "props.mtl");
    }
    return files;
}

} // namespace kiln::art
