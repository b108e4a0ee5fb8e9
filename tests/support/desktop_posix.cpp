#include "support/desktop.hpp"

#include <csignal>
#include <cstdlib>

#include "kiln/offscreen.hpp"

namespace kiln::test {

void Desktop::SetUp() {
    if (run({"sh", "-c", "command -v Xvfb && command -v xdotool"}).status != 0 || !Offscreen::create()) {
        ASSERT_EQ(std::getenv("KILN_MUST_DRAW"), nullptr) << "there is no Xvfb, xdotool or driver";
        GTEST_SKIP() << "it needs Xvfb, xdotool and an OpenGL driver";
    }
    std::filesystem::create_directory(path("tmp"));
    server_.emplace(
        path(""),
        Words{"sh", "-c", "exec Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 1280x800x24 -fbdir . 3>display"},
        "server.txt");
    wait_until([this] { return std::filesystem::exists(path("display")) && read("display").ends_with('\n'); });
    display_ = "DISPLAY=:" + std::to_string(std::stoi(read("display")));
}

void Desktop::TearDown() {
    program_.reset();
    if (server_) {
        // So that it takes its socket away.
        ::kill(server_->id(), SIGTERM);
        server_->wait();
    }
}

void Desktop::start(const Words& command) {
    // Closing a window unloads the driver, whose own few bytes then count as leaks and have no name to be suppressed
    // by. The tests that draw with no window look for the renderer's.
    Words words = {
        "env", "-u", "WAYLAND_DISPLAY", display_, "TMPDIR=" + path("tmp").string(), "ASAN_OPTIONS=detect_leaks=0"};
    words.insert(words.end(), command.begin(), command.end());
    program_.emplace(path(""), words, "window.txt");
    wait_until([this] {
        const Image image = screen();
        return image.texels[100 * image.width + 500] != texel(0, 0, 0);
    });
    send({"mousemove", "500", "100"});
}

std::string Desktop::send(const Words& words) const {
    Words call = {"env", display_, "xdotool"};
    call.insert(call.end(), words.begin(), words.end());
    return run(call).out;
}

void Desktop::click(int x, int y) const {
    send({"mousemove", std::to_string(x), std::to_string(y), "click", "1"});
}

void Desktop::wait_for_title(const std::string& part) const {
    wait_until([&] { return send({"search", "--name", ".", "getwindowname"}).find(part) != std::string::npos; });
}

Image Desktop::screen() const {
    // The server's own file ends with its pixels, each blue, green, red and a spare byte.
    constexpr int width = 1280;
    constexpr int height = 800;
    const std::string file = read("Xvfb_screen0");
    const std::string_view pixels = std::string_view(file).substr(file.size() - 4 * width * height);
    return paint(width, height, [pixels](int x, int y) {
        const auto channel = [&](int index) { return static_cast<std::uint8_t>(pixels[4 * (y * width + x) + index]); };
        return Texel{channel(2), channel(1), channel(0), 255};
    });
}

void Desktop::end_by_signal(int signal) {
    ::kill(program_->id(), signal);
    program_->wait();
}

int Desktop::close(const std::string& key) {
    send({"key", key});
    return program_->wait();
}

} // namespace kiln::test
