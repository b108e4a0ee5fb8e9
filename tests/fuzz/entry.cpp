// libFuzzer's entry. KILN_FUZZ_TARGET names the target, and KILN_FUZZ_SEEDS a folder to write its seeds into first.

#include <cstdlib>

#include "base/parallel.hpp"
#include "fuzz/targets.hpp"
#include "os/whole_files.hpp"

namespace {

std::string target_name() {
    const char* name = std::getenv("KILN_FUZZ_TARGET");
    return name == nullptr ? "" : name;
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
    if (!kiln::fuzz::targets().contains(target_name())) {
        std::fputs("Set KILN_FUZZ_TARGET to one of the names in tests/fuzz/targets.hpp.\n", stderr);
        std::exit(2);
    }
    if (const char* folder = std::getenv("KILN_FUZZ_SEEDS")) {
        int number = 0;
        for (const auto& [name, content] : kiln::fuzz::seeds()) {
            if (name == target_name()) {
                kiln::pipeline::StagedFile(fmt::format("{}/seed-{}", folder, number++),
                                           kiln::pipeline::as_bytes(content))
                    .commit();
            }
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const kiln::fuzz::Target target = kiln::fuzz::targets().at(target_name());
    // One thread, so that an input always takes the same paths.
    kiln::pipeline::with_jobs(1, [&] { target(std::as_bytes(std::span(data, size))); });
    return 0;
}
