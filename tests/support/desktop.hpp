#pragma once

#include <optional>

#include "support/background.hpp"
#include "support/small_project.hpp"

namespace kiln::test {

/// A small project with an X server of its own, whose one window gets real events. Without Xvfb, xdotool or a driver,
/// its test is skipped.
class Desktop : public SmallProject {
protected:
    void SetUp() override;
    void TearDown() override;

    /// Starts a program, with `tmp/` for its temporary files, and waits until its window shows something. What it
    /// prints goes to `window.txt`.
    void start(const Words& command);
    /// Runs xdotool, and returns what it prints.
    std::string send(const Words& words) const;
    void click(int x, int y) const;
    void wait_for_title(const std::string& part) const;
    [[nodiscard]] Image screen() const;
    /// With that key. Returns its status.
    int close(const std::string& key = "Escape");

    /// Sends the program that signal, and waits for its end.
    void end_by_signal(int signal);

private:
    std::string display_;
    std::optional<Background> server_;
    std::optional<Background> program_;
};

} // namespace kiln::test
