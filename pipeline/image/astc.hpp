#pragma once

// ASTC, through Arm's astcenc. Both functions fail with a message if kiln was built without it.

#include <functional>

#include "image/image.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

/// What an encoder or a decoder must know of a texture.
struct TexelEncoding {
    TextureFormat format = TextureFormat::Bc7;
    bool srgb = false;
    bool has_y_in_alpha = false;
};

/// Returns the blocks of each image. With `has_y_in_alpha`, an image's red and green are a normal's x and y.
[[nodiscard]] std::vector<Bytes> encode_astc(std::span<const Image* const> images, const TexelEncoding& encoding,
                                             Effort effort);

/// Decodes a mip into four bytes per texel, with the channels as they are stored.
void decode_astc(const Mip& mip, const TexelEncoding& encoding, std::span<std::uint8_t> rgba);

/// Threads for the module of codecs.
struct CodecThreads {
    std::size_t count = 1;
    /// Calls its argument with each number below `count`, side by side.
    std::function<void(const std::function<void(std::size_t)>&)> run;
};

// These are in the module of codecs; see os/codec_module.hpp. Each of `blocks` has its size already.
extern "C" void kiln_encode_astc(std::span<const Image* const> images, const TexelEncoding& encoding, Effort effort,
                                 const CodecThreads& threads, std::span<Bytes> blocks);
extern "C" void kiln_decode_astc(const Mip& mip, const TexelEncoding& encoding, const CodecThreads& threads,
                                 std::span<std::uint8_t> rgba);

} // namespace kiln::pipeline
