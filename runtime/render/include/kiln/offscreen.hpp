#pragma once

#include <memory>

#include "kiln/result.hpp"

namespace kiln {

struct OffscreenSettings {
    /// Asks the driver to check more, and to say what it finds through `glDebugMessageCallback`.
    bool debug = false;
};

/// An OpenGL 4.5 context that needs no display. It is current on the thread that made it. Let it outlive the renderer.
class Offscreen {
public:
    /// Where there is no driver, the error says what to install.
    [[nodiscard]] static Result<Offscreen> create(const OffscreenSettings& settings = {});
    Offscreen(Offscreen&& other) noexcept;
    Offscreen& operator=(Offscreen&& other) noexcept;
    ~Offscreen();

private:
    struct State;
    explicit Offscreen(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace kiln
