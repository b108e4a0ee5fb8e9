#pragma once

#include <vector>

#include "build/producer.hpp"

namespace kiln::pipeline {

/// A source of the plan, or one use of an image, on its way into the output folder.
struct Asset {
    ActionId id;
    const Source* source = nullptr;
    Diagnostics diagnostics{""};
    Product product;
    /// Once it is in the output folder.
    const Run* run = nullptr;
    Measures measures;
    double seconds = 0.0;
    bool produced = false;
    bool finished = false;
    /// For a model: one for each texture that it refers to, and how many of those are not finished.
    std::vector<const Asset*> textures;
    std::size_t awaited = 0;
    /// For a level: one for each of its needs, which it awaits too; null where the plan has no such source.
    std::vector<const Asset*> needed;
    /// Those that wait for it.
    std::vector<Asset*> users;
    /// For a texture: it was not put in place, since it is over the budget of every model that uses it.
    bool is_withheld = false;
};

} // namespace kiln::pipeline
