#pragma once

#include "runtime/render/drawing.hpp"

namespace kiln::test {

/// Runs `kiln render`.
class Pictures : public Drawing {
protected:
    Image render(Words arguments) {
        arguments.insert(arguments.begin(), {"render", "-o", "picture.png", "--json"});
        const Outcome outcome = kiln(arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        counts = nlohmann::json::parse(outcome.out);
        return pipeline::read_image(pipeline::as_bytes(read("picture.png")), {});
    }

    /// The shares of the picture that are empty at its left, top, right and bottom.
    static glm::dvec4 margins_of(const Image& image) {
        glm::dvec4 margins(1.0);
        for (std::uint32_t index = 0; index < image.texels.size(); ++index) {
            const glm::dvec2 place = (glm::dvec2(glm::uvec2(index % image.width, index / image.width)) + 0.5) /
                                     glm::dvec2(image.width, image.height);
            margins =
                image.texels[index] == image.texels[0] ? margins : glm::min(margins, glm::dvec4(place, 1.0 - place));
        }
        return margins;
    }

    nlohmann::json counts;
};

} // namespace kiln::test
