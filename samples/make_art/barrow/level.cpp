#include <array>
#include <cmath>
#include <set>

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include "make_art/barrow/barrow.hpp"
#include "make_art/png_file.hpp"

namespace kiln::art {
namespace {

using glm::dvec2;
using glm::dvec3;

// The terrain: a valley with a path from the south to a keep in the north.
constexpr double half_side = 104.0;
constexpr double lowest = -6.0;
constexpr double range = 60.0;

double path_x(double z) {
    return 15 * std::sin((z + 22) / 15) * glm::smoothstep(-22.0, 0.0, z);
}

double from_path(const dvec2& place) {
    const double z = glm::clamp(place.y, -30.0, 74.0);
    return std::hypot((place.x - path_x(z)) / std::hypot(1.0, path_x(z + 0.5) - path_x(z - 0.5)), place.y - z);
}

double from_keep(const dvec2& place) {
    return glm::length(glm::max(glm::abs(place - dvec2(0, -52)) - dvec2(23, 23), 0.0));
}

double height_at(const dvec2& place) {
    const double rise = 5 * glm::smoothstep(-20.0, 75.0, place.y);
    const double hills = (noise(place / 26.0, 1) - 0.35) * 14 * glm::smoothstep(1.0, 24.0, from_path(place));
    const dvec2 out = glm::abs(place) / dvec2(58, 90);
    const double edge = std::pow(std::pow(out.x, 4) + std::pow(out.y, 4), 0.25) + 0.1 * (noise(place / 18.0, 2) - 0.5);
    // Too steep to climb, all the way round.
    const double cliffs =
        13 * glm::smoothstep(0.97, 1.07, edge) + 32 * noise(place / 30.0, 3) * glm::smoothstep(1.0, 1.5, edge);
    return (rise + hills) * glm::smoothstep(1.0, 16.0, from_keep(place)) + cliffs - 0.1;
}

double steepness_at(const dvec2& place) {
    return std::hypot(height_at(place + dvec2(1, 0)) - height_at(place),
                      height_at(place + dvec2(0, 1)) - height_at(place));
}

std::string heights_png() {
    constexpr std::uint32_t side = 209;
    std::vector<std::uint16_t> values(side * side);
    for (std::uint32_t index = 0; index < values.size(); ++index) {
        const double height = height_at(dvec2(glm::uvec2(index % side, index / side)) - half_side);
        values[index] =
            static_cast<std::uint16_t>(std::lround(65535 * glm::clamp((height - lowest) / range, 0.0, 1.0)));
    }
    return std::string(pipeline::as_text(pipeline::write_grey_png(side, values)));
}

/// Grass and earth; what is left is rock.
std::string splat_png() {
    return png_file(384, [](const dvec2& share) {
        const dvec2 place = (share * 2.0 - 1.0) * half_side;
        const double soil = 1 - glm::smoothstep(0.65, 1.0, steepness_at(place));
        const double grass = glm::smoothstep(1.2, 2.6, from_path(place) + 1.6 * (noise(place / 2.0, 4) - 0.5));
        return dvec3(soil * grass, soil * (1 - grass), 0.0);
    });
}

constexpr std::string_view settings =
    R"(# The level of the game Barrow. `kiln edit` opens it. The game goes by each object's `role`.

[objects]
hero = { model = "actors/hero.fbx", properties = { role = "hero", weapon = "sword", health = 10, damage = 1, speed = 4.6 } }
skeleton = { model = "actors/skeleton.fbx", properties = { role = "enemy", weapon = "mace", health = 3, damage = 1, speed = 3, pause = 0.15, score = 50 } }
warden = { model = "actors/warden.fbx", properties = { role = "warden", weapon = "sword", health = 14, damage = 2, speed = 2.6, pause = 0.8, score = 500 } }
gem = { model = "props/gem.obj", solid = false, shadows = false, properties = { role = "gem", score = 10 } }
heart = { model = "props/heart.obj", solid = false, shadows = false, properties = { role = "heart", health = 4 } }
key = { model = "props/key.obj", solid = false, properties = { role = "key", score = 100 } }
ember = { model = "props/ember.obj", solid = false, properties = { role = "ember", score = 1000 } }
door = { model = "props/door.obj", properties = { role = "door", portal = "vault door" } }
flowers = { model = "props/flowers.obj", solid = false, shadows = false }
crate = "../props/crate.obj"
windmill = "../props/windmill.3ds"
@objects
[camera]
position = [9, 5, -2]
target = [-2, 4, -36]

[sun]
direction = [0.7, -0.5, -0.45]
color = "#ffe2b8"
intensity = 1.35

[sky]
cube = "barrow/sky"
ambient = 0.6

[fog]
color = "#d3c8c2"
start = 12
end = 125
sky_height = 0.18

[terrain]
heightmap = "maps/heights.png"
splat = "maps/splat.png"
position = [0, -6, 0]
size = [208, 60, 208]
shadow_size = 512

[[terrain.layer]]
texture = "maps/grass.png"
tile = 7

[[terrain.layer]]
texture = "maps/earth.png"
tile = 3

[[terrain.layer]]
texture = "maps/rock.png"
tile = 9
slope = [35, 90]

# The game starts copies of these three.
[[emitter]]
name = "sparks"
active = false
bursts = [[0, 28]]
life = [0.2, 0.45]
speed = [2, 6]
spread = 180
gravity = [0, -9, 0]
size = [0.14, 0.02]
color = [[4, 3, 1.2], [3, 0.5, 0.05]]

[[emitter]]
name = "glitter"
active = false
bursts = [[0, 50]]
life = [0.5, 1]
speed = [1, 3.5]
spread = 180
drag = 3
gravity = [0, 1.5, 0]
size = [0.18, 0]
color = [[1.5, 3, 3.5], [0.2, 0.8, 2]]

[[emitter]]
name = "dust"
active = false
bursts = [[0, 30]]
shape = "sphere"
extent = 0.6
life = [0.7, 1.3]
speed = [0.3, 1.2]
spread = 70
size = [0.6, 1.3]
color = ["#c8c0b0a0", "#a09a9000"]
blend = "alpha"

[[emitter]]
name = "fireflies"
position = [0, 4, 22]
extent = [24, 3.5, 52]
rate = 60
life = [3, 6]
speed = [0.1, 0.5]
spread = 180
size = [0, 0.12, 0.1, 0]
color = [2.5, 2.2, 0.7]

[[emitter]]
name = "fire"
active = false
shape = "disc"
extent = 0.2
rate = 45
life = [0.4, 0.8]
speed = [0.5, 1.1]
gravity = [0, 1, 0]
size = [0.5, 0.35, 0.04]
color = [[1.6, 0.7, 0.12, 0.8], [1.2, 0.2, 0.02, 0.6], [0.4, 0.03, 0, 0]]
)";

class Layout {
public:
    void place(const std::string& object, const dvec3& position, double yaw = 0, const std::string& more = "") {
        placements_[object] +=
            fmt::format("\n[[place]]\nobject = \"{}\"\nposition = {}\n{}{}", object, text_of(position),
                        yaw == 0 ? "" : fmt::format("rotation = {:.0f}\n", yaw), more);
    }

    void plant(const std::string& object, const dvec2& spot, double yaw = 0, double scale = 1) {
        place(object, {spot.x, 0, spot.y}, yaw,
              (scale == 1 ? "" : fmt::format("scale = {:.2f}\n", scale)) + "on_ground = true\n");
    }

    void add_brazier(const dvec2& spot, bool is_outside = false) {
        const char* ground = is_outside ? "on_ground = true\n" : "";
        place("brazier", {spot.x, 0, spot.y}, 0, ground);
        rest_ +=
            fmt::format("\n[[emitter]]\nlike = \"fire\"\nposition = {}\n{}", text_of({spot.x, 1.35, spot.y}), ground);
        rest_ += fmt::format("\n[[light]]\nposition = {}\n{}color = \"#ffb468\"\nintensity = {}\nrange = {}\n",
                             text_of({spot.x, 2.3, spot.y}), ground, is_outside ? 3 : 9, is_outside ? 7 : 14);
    }

    /// With its floor, its roof, and the walls that are not there yet. Add its doorways first.
    void add_room(const std::string& name, const glm::ivec2& low, const glm::ivec2& high, const char* ambient) {
        const dvec2 middle = dvec2(low + high) / 2.0;
        rest_ += fmt::format(
            "\n[[room]]\nname = \"{}\"\nposition = {}\nsize = {}\nambient = \"{}\"\nfog_color = \"#14121c\"\nfog_start "
            "= 6\nfog_end = 45\n",
            name, text_of({middle.x, -0.2, middle.y}), text_of({high.x - low.x, 5.4, high.y - low.y}), ambient);
        for (int x = low.x + 2; x < high.x; x += 4) {
            add_wall("wall", {x, low.y}, 0);
            add_wall("wall", {x, high.y}, 0);
            for (int z = low.y + 2; z < high.y; z += 4) {
                place("floor", {x, 0, z});
                place("roof", {x, 0, z});
                add_wall("wall", {low.x, z}, 90);
                add_wall("wall", {high.x, z}, 90);
            }
        }
    }

    void add_doorway(const glm::ivec2& spot, double yaw, const std::string& keys) {
        add_wall("doorway", spot, yaw);
        rest_ += fmt::format("\n[[portal]]\n{}\nposition = {}\nrotation = {}\nsize = [3, 3.7]\n", keys,
                             text_of({spot.x, -0.1, spot.y}), yaw);
    }

    void add(std::string_view entries) { rest_ += entries; }

    [[nodiscard]] std::string text() const {
        std::string objects = "sword = \"props/sword.obj\"\nmace = \"props/mace.obj\"\n";
        std::string all = rest_;
        for (const auto& [object, entries] : placements_) {
            if (settings.find(fmt::format("\n{} = ", object)) == std::string_view::npos) {
                objects += fmt::format("{0} = \"props/{0}.obj\"\n", object);
            }
            all += entries;
        }
        constexpr std::string_view mark = "@objects";
        return std::string(settings).replace(settings.find(mark), mark.size(), objects) + all;
    }

private:
    static std::string text_of(const dvec3& point) {
        const dvec3 rounded = glm::round(point * 100.0) / 100.0 + 0.0;
        return fmt::format("[{}, {}, {}]", rounded.x, rounded.y, rounded.z);
    }

    void add_wall(const std::string& object, const glm::ivec2& spot, double yaw) {
        if (walls_.emplace(spot.x, spot.y).second) {
            place(object, {spot.x, 0, spot.y}, yaw);
        }
    }

    std::map<std::string, std::string> placements_;
    std::string rest_;
    std::set<std::pair<int, int>> walls_;
};

void plant_the_valley(Layout& layout) {
    const dvec2 mill(-17, 12);
    for (int cell = 0; cell < 30 * 40; ++cell) {
        const auto roll = [cell](int which) { return chance(cell, which, 11); };
        const dvec2 spot =
            (dvec2(glm::ivec2(cell % 30, cell / 30)) + dvec2(roll(0), roll(1)) * 0.8) * 5.0 - dvec2(75, 100);
        if (from_keep(spot) < 4 || from_path(spot) < 2.5 || steepness_at(spot) > 0.8 || glm::distance(spot, mill) < 8) {
            continue;
        }
        if (from_path(spot) > 7 && roll(2) < noise(spot / 25.0, 6) * 0.9) {
            layout.plant(roll(3) < 0.62   ? "pine"
                         : roll(3) < 0.84 ? "oak"
                                          : "maple",
                         spot, 360 * roll(4), 0.8 + 0.6 * roll(5));
        } else if (from_path(spot) > 5 && roll(2) > 0.9) {
            layout.plant("rock", spot, 360 * roll(4), 0.5 + 1.2 * roll(5));
        } else if (from_path(spot) < 14) {
            layout.plant("flowers", spot, 360 * roll(4), 1 + 0.5 * roll(5));
        }
    }
    layout.plant("windmill", mill, 50, 1.7);
    layout.plant("hero", {path_x(70), 70}, 180);
    for (int z = 62; z > -26; z -= 6) {
        layout.plant("gem", {path_x(z), z});
    }
    for (const dvec2& beside : {dvec2(2, 44), {-3, 20}, {3, 17}, {-3, -8}, {3.5, -22}}) {
        layout.plant("skeleton", {path_x(beside.y) + beside.x, beside.y});
    }
    for (const dvec2& beside : {dvec2(3.4, 64), {-3.6, 30}, {3.6, 2}, {-3, -28}, {3, -28}}) {
        layout.add_brazier({path_x(beside.y) + beside.x, beside.y}, true);
    }
    layout.plant("heart", mill + dvec2(4, 3));
    layout.plant("heart", {path_x(-17), -17});
}

void build_the_keep(Layout& layout) {
    layout.add_doorway({0, -30}, 0, "to = \"hall\"");
    layout.add_doorway({0, -42}, 0, "from = \"hall\"\nto = \"gallery\"");
    layout.add_doorway({10, -48}, 90, "from = \"gallery\"\nto = \"armoury\"");
    layout.add_doorway({-10, -48}, 90, "from = \"gallery\"\nto = \"cellar\"");
    layout.add_doorway({0, -54}, 0, "name = \"vault door\"\nfrom = \"gallery\"\nto = \"vault\"\nopen = false");
    layout.add_room("hall", {-6, -42}, {6, -30}, "#6c6c80");
    layout.add_room("gallery", {-10, -54}, {10, -42}, "#626880");
    layout.add_room("armoury", {10, -54}, {22, -42}, "#70645e");
    layout.add_room("cellar", {-22, -54}, {-10, -42}, "#526c70");
    layout.add_room("vault", {-10, -74}, {10, -54}, "#6e5468");
    for (const double side : {-1.0, 1.0}) {
        const auto both = [&](const std::string& object, std::initializer_list<dvec2> spots, double yaw = 0) {
            for (const dvec2& spot : spots) {
                layout.place(object, {spot.x * side, 0, spot.y}, yaw * side);
            }
        };
        both("tower", {{7, -29.5}, {23, -41}, {23, -55}, {11, -75}});
        both("pillar", {{5, -45}, {5, -51}, {5.5, -59}, {5.5, -69}});
        both("banner", {{3.7, -30}, {4, -42}, {4.2, -54}, {4, -74}});
        both("barrel", {{4.8, -31.6}, {20.6, -43.4}, {19.4, -43.2}, {11.5, -52.7}});
        both("crate", {{20.5, -52.5}, {19.2, -52.8}, {8.8, -43.2}}, 12);
        both("gem", {{4, -35}, {7.5, -48}, {14, -44.5}, {14, -51.5}, {8, -64}});
        both("skeleton", {{2.5, -39}, {3, -51}, {17, -46}});
        for (const dvec2& spot : {dvec2(3.6, -39.8), {2.8, -52}, {17, -51.5}, {3.5, -71}, {7.5, -57}}) {
            layout.add_brazier({spot.x * side, spot.y});
        }
    }
    layout.place("skeleton", {18, 0, -49}, -90);
    layout.place("key", {20, 0, -48});
    layout.place("heart", {-20, 0, -47});
    layout.place("heart", {-20, 0, -49});
    layout.place("door", {0, 0, -54});
    layout.place("warden", {0, 0, -66}, 0, "scale = 1.45\n");
    layout.place("altar", {0, 0, -70.5});
    layout.place("ember", {0, 0, -70.5}, 0, "name = \"ember\"\n");
    layout.add("\n[[emitter]]\nlike = \"fire\"\non = \"ember\"\nposition = [0, 1.7, 0]\nspread = 60\n");
}

} // namespace

Files barrow_level() {
    Layout layout;
    plant_the_valley(layout);
    build_the_keep(layout);
    return {{"barrow.level.toml", layout.text()}, {"maps/heights.png", heights_png()}, {"maps/splat.png", splat_png()}};
}

} // namespace kiln::art
