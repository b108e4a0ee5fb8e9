#pragma once

// The decoders that few files need are in a module, `kiln-codecs`, beside the program. It is loaded when one of them
// is first called, so that its libraries do not slow the start of every command. On Windows they are in the program.

#ifdef _WIN32

#define KILN_CODEC(function) function

#else

namespace kiln::pipeline::os {

/// Returns the address of a function in the module. It fails if the module cannot be loaded.
[[nodiscard]] void* find_codec(const char* name);

} // namespace kiln::pipeline::os

/// The module's function of that name, which a header declares as `extern "C"`.
#define KILN_CODEC(function) reinterpret_cast<decltype(&(function))>(::kiln::pipeline::os::find_codec(#function))

#endif
