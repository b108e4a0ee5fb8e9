#pragma once

#include <array>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <glm/glm.hpp>

namespace kiln::test {

/// An OBJ of triangles, read by code that shares nothing with kiln's.
struct Exported {
    struct Corner {
        glm::dvec3 position{0.0};
        glm::dvec3 normal{0.0};
        glm::dvec3 color{1.0};
        glm::dvec2 uv{0.0};
    };

    /// Three a triangle.
    std::vector<Corner> corners;
    /// One a triangle.
    std::vector<std::string> materials;
    std::string library;

    static Exported parse(const std::string& text);

    [[nodiscard]] std::size_t triangles() const { return materials.size(); }
    [[nodiscard]] glm::dvec3 low() const;
    [[nodiscard]] glm::dvec3 high() const;
    [[nodiscard]] double area() const;
    /// Above zero for a closed surface whose fronts face out.
    [[nodiscard]] double volume() const;
    /// Distinct pairs of position and normal.
    [[nodiscard]] std::size_t normal_count() const;
    [[nodiscard]] const Corner& nearest(const glm::dvec3& position) const;
};

testing::AssertionResult is_near(const glm::dvec3& actual, const glm::dvec3& expected, double tolerance = 1e-3);
testing::AssertionResult has_bounds(const Exported& model, const glm::dvec3& low, const glm::dvec3& high,
                                    double tolerance = 1e-3);
testing::AssertionResult has_point(const Exported& model, const glm::dvec3& position, double tolerance = 2e-3);

} // namespace kiln::test
