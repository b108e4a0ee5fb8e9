#include "kiln/quadtree.hpp"

#include <gmock/gmock.h>

#include "support/levels.hpp"

namespace kiln::test {
namespace {

using Ids = std::vector<std::uint32_t>;

/// Most are small. Some are huge, far outside the first bounds, or all in one place.
Box random_box(Dice& dice) {
    const int kind = dice.below(20);
    const glm::vec3 centre = kind == 0 ? random_point(dice, 1e5) : kind < 4 ? glm::vec3(7.0F) : random_point(dice, 100);
    return Box{centre, centre}.grown(glm::abs(random_point(dice, kind == 4 ? 3000 : kind == 5 ? 0 : 6)));
}

Ids sorted(Ids ids) {
    std::sort(ids.begin(), ids.end());
    return ids;
}

/// By the ray's meeting with each of the six faces.
double entry(const Ray& ray, const Box& box) {
    double nearest = box.contains(ray.origin) ? 0.0 : INFINITY;
    for (int face = 0; face < 6; ++face) {
        const int axis = face % 3;
        const double distance = (double{(face < 3 ? box.min : box.max)[axis]} - ray.origin[axis]) / ray.direction[axis];
        glm::vec3 point = ray.at(static_cast<float>(distance));
        point[axis] = box.min[axis];
        nearest =
            distance >= 0 && distance <= ray.length && box.contains(point) ? std::min(nearest, distance) : nearest;
    }
    return nearest;
}

class QuadtreeSeed : public testing::TestWithParam<int> {
protected:
    void shuffle() {
        for (int step = 0; step < 150; ++step) {
            const auto id = static_cast<std::uint32_t>(dice.below(400));
            if (const int kind = dice.below(5); kind == 0) {
                EXPECT_EQ(tree.remove(id), boxes.erase(id) == 1);
            } else {
                const glm::vec3 nudge = random_point(dice, 2);
                boxes[id] = kind < 3 && boxes.contains(id) ? Box{boxes[id].min + nudge, boxes[id].max + nudge}
                                                           : random_box(dice);
                tree.set(id, boxes[id]);
            }
        }
        std::vector<Quadtree::Entry> entries;
        for (auto id = static_cast<std::uint32_t>(dice.below(20)); id < 420; id += 20) {
            entries.push_back({id, boxes[id] = random_box(dice)});
        }
        tree.set_all(entries);
        EXPECT_EQ(tree.size(), boxes.size());
    }

    Ids those(const std::function<bool(const Box&)>& fits) const {
        Ids ids;
        for (const auto& [id, box] : boxes) {
            ids.insert(ids.end(), fits(box) ? 1 : 0, id);
        }
        return ids;
    }

    Dice dice{static_cast<std::uint32_t>(GetParam())};
    Quadtree tree{{glm::vec3(-20.0F), glm::vec3(20.0F)}};
    std::map<std::uint32_t, Box> boxes;
};

TEST_P(QuadtreeSeed, FindsWhatLookingAtEachBoxFinds) {
    Ids found;
    std::vector<Quadtree::Crossing> crossings;
    std::size_t met = 0;
    for (int round = 0; round < 100; ++round) {
        if (round % 8 == 0) {
            shuffle();
        }
        const Box area = random_box(dice).grown(glm::vec3(10.0F));
        tree.find(area, found);
        EXPECT_EQ(sorted(found), those([&](const Box& box) {
                      return glm::all(glm::lessThanEqual(glm::max(box.min, area.min), glm::min(box.max, area.max)));
                  }));

        Camera camera{.position = random_point(dice, 100), .far_distance = 120};
        camera.look_at(random_point(dice, 50));
        const View view(camera);
        tree.find(view, found);
        EXPECT_EQ(sorted(found), those([&](const Box& box) { return view.may_see(box); }));

        const Ray ray{random_point(dice, 60), round % 5 == 0 ? glm::vec3(0, -1, 0) : random_direction(dice),
                      round % 2 == 0 ? 80 : Ray().length};
        tree.find(ray, crossings);
        found.clear();
        float last = 0.0F;
        for (const Quadtree::Crossing& crossing : crossings) {
            found.push_back(crossing.id);
            EXPECT_NEAR(crossing.distance, entry(ray, boxes[crossing.id]), 1e-3 + 1e-5 * crossing.distance);
            EXPECT_LE(std::exchange(last, crossing.distance), crossing.distance);
        }
        EXPECT_EQ(sorted(found), those([&](const Box& box) { return entry(ray, box) < INFINITY; }));
        met += found.size();
    }
    EXPECT_GT(met, 100U);
}

INSTANTIATE_TEST_SUITE_P(Seeds, QuadtreeSeed, testing::Range(1, 4));

TEST(Quadtree, KeepsButNeverFindsABoxThatIsEmptyOrNoNumber) {
    constexpr float largest = std::numeric_limits<float>::max();
    Quadtree tree;
    tree.set_all({});
    tree.set_all(std::vector<Quadtree::Entry>{{0, {}},
                                              {1, {glm::vec3(NAN), glm::vec3(NAN)}},
                                              {2, {glm::vec3(-INFINITY), glm::vec3(INFINITY)}},
                                              {3, {glm::vec3(largest), glm::vec3(largest)}}});
    Ids found;
    tree.find(Box{glm::vec3(-largest), glm::vec3(largest)}, found);
    EXPECT_EQ(sorted(found), Ids({2, 3}));
    EXPECT_EQ(tree.size(), 4U);
    EXPECT_TRUE(tree.remove(1));
}

} // namespace
} // namespace kiln::test
