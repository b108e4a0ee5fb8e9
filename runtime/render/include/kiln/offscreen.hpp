#pragma once

#include <memory>

#include "kiln/result.hpp"

namespace kiln {

/// Settings for `Offscreen::create`.
struct OffscreenSettings {
    /// Asks for a debug context, in which the driver reports mistakes through `glDebugMessageCallback`.
    bool debug = false;
};

/// An OpenGL 4.5 context that needs no display. It is current on the thread that created it, and must outlive the
/// renderer.
class Offscreen {
public:
    /// Creates the context through EGL, or on Windows through WGL. If there is no driver, the error says what to
    /// install.
    [[nodiscard]] static Result<Offscreen> create(const OffscreenSettings& settings = {});
    /// A context can be moved but not copied.
    Offscreen(Offscreen&& other) noexcept;
    Offscreen& operator=(Offscreen&& other) noexcept;
    ~Offscreen();

private:
    struct State;
    explicit Offscreen(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace kiln
