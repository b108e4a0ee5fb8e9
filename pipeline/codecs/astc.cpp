#include "image/astc.hpp"

#include "format/texture_formats.hpp"

#ifdef KILN_HAS_ASTCENC
#include <atomic>
#include <memory>

#include <astcenc.h>

namespace kiln::pipeline {
namespace {

void check_astc(astcenc_error status) {
    if (status != ASTCENC_SUCCESS) {
        fail(Code::Internal, "astcenc failed: {}", astcenc_get_error_string(status));
    }
}

using AstcContext = std::unique_ptr<astcenc_context, decltype(&astcenc_context_free)>;

AstcContext make_context(const TexelEncoding& encoding, float quality, unsigned flags, const CodecThreads& threads) {
    const unsigned side = format::info_of(encoding.format).block_side;
    astcenc_config config{};
    check_astc(astcenc_config_init(encoding.srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, side, side, 1, quality,
                                   flags, &config));
    astcenc_context* context = nullptr;
    check_astc(astcenc_context_alloc(&config, static_cast<unsigned>(threads.count), &context));
    return {context, astcenc_context_free};
}

constexpr astcenc_swizzle unchanged = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

} // namespace

void kiln_encode_astc(std::span<const Image* const> images, const TexelEncoding& encoding, Effort effort,
                      const CodecThreads& threads, std::span<Bytes> blocks) {
    constexpr astcenc_swizzle normals = {ASTCENC_SWZ_R, ASTCENC_SWZ_R, ASTCENC_SWZ_R, ASTCENC_SWZ_G};
    const AstcContext context = make_context(
        encoding, effort == Effort::Best ? ASTCENC_PRE_MEDIUM : ASTCENC_PRE_FASTEST,
        ASTCENC_FLG_SELF_DECOMPRESS_ONLY | (encoding.has_y_in_alpha ? ASTCENC_FLG_MAP_NORMAL : 0), threads);
    for (std::size_t index = 0; index < images.size(); ++index) {
        // It only reads them.
        void* texels =
            const_cast<Texel*>(images[index]->texels.data()); // NOLINT(cppcoreguidelines-pro-type-const-cast)
        astcenc_image image{images[index]->width, images[index]->height, 1, ASTCENC_TYPE_U8, &texels};
        threads.run([&](std::size_t thread) {
            check_astc(astcenc_compress_image(context.get(), &image, encoding.has_y_in_alpha ? &normals : &unchanged,
                                              reinterpret_cast<std::uint8_t*>(blocks[index].data()),
                                              blocks[index].size(), static_cast<unsigned>(thread)));
        });
        check_astc(astcenc_compress_reset(context.get()));
    }
}

void kiln_decode_astc(const Mip& mip, const TexelEncoding& encoding, const CodecThreads& threads,
                      std::span<std::uint8_t> rgba) {
    const AstcContext context = make_context(encoding, ASTCENC_PRE_FASTEST, ASTCENC_FLG_DECOMPRESS_ONLY, threads);
    void* texels = rgba.data();
    astcenc_image image{mip.width, mip.height, 1, ASTCENC_TYPE_U8, &texels};
    threads.run([&](std::size_t thread) {
        check_astc(astcenc_decompress_image(context.get(), reinterpret_cast<const std::uint8_t*>(mip.data.data()),
                                            mip.data.size(), &image, &unchanged, static_cast<unsigned>(thread)));
    });
}

} // namespace kiln::pipeline
#else
namespace kiln::pipeline {
namespace {

[[noreturn]] void refuse_astc(TextureFormat format) {
    fail(Code::TextureUnusable,
         "{} needs Arm's astcenc, and this kiln was built without it; install libastcenc-dev, and build kiln again",
         format::info_of(format).name);
}

} // namespace

void kiln_encode_astc(std::span<const Image* const> /*images*/, const TexelEncoding& encoding, Effort /*effort*/,
                      const CodecThreads& /*threads*/, std::span<Bytes> /*blocks*/) {
    refuse_astc(encoding.format);
}

void kiln_decode_astc(const Mip& /*mip*/, const TexelEncoding& encoding, const CodecThreads& /*threads*/,
                      std::span<std::uint8_t> /*rgba*/) {
    refuse_astc(encoding.format);
}

} // namespace kiln::pipeline
#endif
