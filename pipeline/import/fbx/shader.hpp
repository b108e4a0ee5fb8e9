#pragma once

#include <map>
#include <optional>

#include "import/fbx/document.hpp"

namespace kiln::pipeline::fbx {

/// The inputs of a physical material of Maya or 3ds Max, by their names without `Maya|` or `3dsMax|...|`. Letter
/// case and underscores do not count, as the two programs spell the same input differently.
class Shader {
public:
    using Names = std::initializer_list<std::string_view>;

    explicit Shader(const Properties& properties);

    /// Returns the first of the named inputs that the material has.
    [[nodiscard]] std::optional<glm::dvec3> color(Names names) const;
    [[nodiscard]] std::optional<double> number(Names names) const;
    /// Returns whether the material has this switch, and it is off.
    [[nodiscard]] bool is_off(std::string_view name) const { return number({name}) == 0.0; }
    /// Returns whether its roughness input holds glossiness.
    [[nodiscard]] bool has_glossiness() const;

    /// Sets the factors of a physical material. Returns false, and sets nothing, if it is not one.
    bool read_factors(SourceMaterial& material) const;
    /// Returns the factor of the emissive colour.
    [[nodiscard]] double glow() const;

private:
    void read_extensions(SourceMaterial& material) const;

    std::map<std::string, glm::dvec3> inputs_;
};

} // namespace kiln::pipeline::fbx
