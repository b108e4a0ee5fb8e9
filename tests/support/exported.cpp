#include "support/exported.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include <fmt/core.h>

namespace kiln::test {

Exported Exported::parse(const std::string& text) {
    Exported result;
    std::vector<Corner> vertices;
    std::vector<glm::dvec3> normals;
    std::vector<glm::dvec2> uvs;
    std::string material;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::string key;
        words >> key;
        glm::dvec3 value(0.0);
        if (key == "usemtl") {
            material = line.substr(key.size() + 1);
        } else if (key == "v" && words >> value.x >> value.y >> value.z) {
            vertices.push_back({.position = value});
            vertices.back().color = words >> value.x >> value.y >> value.z ? value : glm::dvec3(1.0);
        } else if (key == "vn" && words >> value.x >> value.y >> value.z) {
            normals.push_back(value);
        } else if (key == "vt" && words >> value.x >> value.y) {
            uvs.emplace_back(value);
        } else if (key == "f") {
            for (std::string word; words >> word;) {
                Corner corner = vertices.at(std::stoul(word) - 1);
                const std::string uv = word.substr(word.find('/') + 1);
                corner.uv = uv.starts_with('/') ? glm::dvec2(0.0) : uvs.at(std::stoul(uv) - 1);
                corner.normal = normals.at(std::stoul(word.substr(word.rfind('/') + 1)) - 1);
                result.corners.push_back(corner);
            }
            result.materials.push_back(material);
        }
    }
    return result;
}

glm::dvec3 Exported::low() const {
    glm::dvec3 result = corners.at(0).position;
    std::for_each(corners.begin(), corners.end(),
                  [&](const Corner& corner) { result = glm::min(result, corner.position); });
    return result;
}

glm::dvec3 Exported::high() const {
    glm::dvec3 result = corners.at(0).position;
    std::for_each(corners.begin(), corners.end(),
                  [&](const Corner& corner) { result = glm::max(result, corner.position); });
    return result;
}

double Exported::area() const {
    double sum = 0.0;
    for (std::size_t first = 0; first < corners.size(); first += 3) {
        const glm::dvec3& origin = corners[first].position;
        sum += glm::length(glm::cross(corners[first + 1].position - origin, corners[first + 2].position - origin)) / 2;
    }
    return sum;
}

double Exported::volume() const {
    double sum = 0.0;
    const auto point = [this](std::size_t corner) { return corners[corner].position - corners[0].position; };
    for (std::size_t first = 0; first < corners.size(); first += 3) {
        sum += glm::dot(point(first), glm::cross(point(first + 1), point(first + 2))) / 6;
    }
    return sum;
}

std::size_t Exported::normal_count() const {
    std::set<std::array<double, 6>> distinct;
    for (const Corner& corner : corners) {
        const glm::dvec3 place = glm::round(corner.position * 1e4);
        const glm::dvec3 way = glm::round(corner.normal * 50.0);
        distinct.insert({place.x, place.y, place.z, way.x, way.y, way.z});
    }
    return distinct.size();
}

const Exported::Corner& Exported::nearest(const glm::dvec3& position) const {
    return *std::min_element(corners.begin(), corners.end(), [&](const Corner& a, const Corner& b) {
        return glm::distance(a.position, position) < glm::distance(b.position, position);
    });
}

testing::AssertionResult is_near(const glm::dvec3& actual, const glm::dvec3& expected, double tolerance) {
    if (glm::distance(actual, expected) <= tolerance) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << fmt::format("({}, {}, {}) is not ({}, {}, {})", actual.x, actual.y, actual.z,
                                                      expected.x, expected.y, expected.z);
}

testing::AssertionResult has_bounds(const Exported& model, const glm::dvec3& low, const glm::dvec3& high,
                                    double tolerance) {
    const testing::AssertionResult of_low = is_near(model.low(), low, tolerance);
    return of_low ? is_near(model.high(), high, tolerance) : of_low;
}

testing::AssertionResult has_point(const Exported& model, const glm::dvec3& position, double tolerance) {
    return is_near(model.nearest(position).position, position, tolerance);
}

} // namespace kiln::test
