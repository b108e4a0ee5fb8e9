#include <algorithm>
#include <set>

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

#include "image/readers.hpp"

namespace kiln::pipeline {
namespace {

class ExrBytes : public Imf::IStream {
public:
    explicit ExrBytes(ByteSpan file) : Imf::IStream("image"), file_(file) {}

    bool read(char* bytes, int count) override {
        if (count < 0 || offset_ > file_.size() || static_cast<std::size_t>(count) > file_.size() - offset_) {
            throw Iex::InputExc("it ends too early");
        }
        std::copy_n(as_text(file_).data() + offset_, count, bytes);
        offset_ += static_cast<std::size_t>(count);
        return offset_ < file_.size();
    }
    std::uint64_t tellg() override { return offset_; }
    void seekg(std::uint64_t offset) override { offset_ = offset; }

private:
    ByteSpan file_;
    std::uint64_t offset_ = 0;
};

/// Returns the names of red, green, blue and alpha. Grey has one name three times. A name that the file lacks reads as
/// 0, or as 1 for alpha.
std::array<std::string, 4> choose_channels(const Imf::ChannelList& channels) {
    std::set<std::string> layers;
    channels.layers(layers);
    std::vector<std::string> prefixes = {""};
    for (const std::string& layer : layers) {
        // Blender's name for the finished picture.
        prefixes.insert(layer.ends_with("Combined") ? prefixes.begin() + 1 : prefixes.end(), layer + ".");
    }
    for (const std::string_view names : {"RGB", "rgb", "XYZ", "YYY", "VVV", "RRR"}) {
        for (const std::string& prefix : prefixes) {
            if (channels.findChannel(prefix + names[0]) != nullptr &&
                channels.findChannel(prefix + names[1]) != nullptr) {
                return {prefix + names[0], prefix + names[1], prefix + names[2], prefix + (names == "rgb" ? 'a' : 'A')};
            }
        }
    }
    const auto is_last = [&channels](Imf::ChannelList::ConstIterator channel) { return ++channel == channels.end(); };
    if (channels.begin() != channels.end() && is_last(channels.begin())) {
        return {channels.begin().name(), channels.begin().name(), channels.begin().name(), "none"};
    }
    fail(Code::TextureUnusable, "it is an OpenEXR with no channels named R, G and B; save it as RGB");
}

glm::u64vec2 size_of(const Imath::Box2i& box) {
    return glm::max(glm::i64vec2(box.max.x, box.max.y) - glm::i64vec2(box.min.x, box.min.y) + std::int64_t{1},
                    std::int64_t{0});
}

void read_channels(Imf::InputFile& input, std::vector<glm::vec4>& pixels) {
    const Imath::Box2i window = input.header().dataWindow();
    const std::array<std::string, 4> names = choose_channels(input.header().channels());
    const bool is_grey = names[0] == names[1];
    Imf::FrameBuffer buffer;
    for (int channel = 0; channel < 4; channel += is_grey ? 3 : 1) {
        buffer.insert(names[channel],
                      Imf::Slice::Make(Imf::FLOAT, &pixels[0][channel], window, sizeof(glm::vec4),
                                       sizeof(glm::vec4) * size_of(window).x, 1, 1, channel == 3 ? 1.0 : 0.0));
    }
    input.setFrameBuffer(buffer);
    input.readPixels(window.min.y, window.max.y);
    if (is_grey) {
        std::ranges::for_each(pixels, [](glm::vec4& pixel) { pixel.g = pixel.b = pixel.r; });
    }
}

void read_luminance_and_chroma(ByteSpan file, std::vector<glm::vec4>& pixels) {
    ExrBytes bytes(file);
    Imf::RgbaInputFile input(bytes, 0);
    const Imath::Box2i window = input.dataWindow();
    std::vector<Imf::Rgba> halves(pixels.size());
    input.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), window), 1, size_of(window).x);
    input.readPixels(window.min.y, window.max.y);
    std::ranges::transform(halves, pixels.begin(), [](const Imf::Rgba& one) {
        return glm::vec4(float{one.r}, float{one.g}, float{one.b}, float{one.a});
    });
}

/// Returns what converts other primaries, such as those of ACES, to sRGB's. White stays white.
std::optional<glm::mat3> to_srgb_primaries(const Imf::Header& header) {
    constexpr float alike = 0.005F;
    const Imf::Chromaticities srgb;
    const Imf::Chromaticities own = Imf::hasChromaticities(header) ? Imf::chromaticities(header) : srgb;
    if ((own.red - srgb.red).length() + (own.green - srgb.green).length() + (own.blue - srgb.blue).length() < alike) {
        return std::nullopt;
    }
    const Imath::M44f matrix = Imf::RGBtoXYZ(own, 1) * Imf::XYZtoRGB(srgb, 1);
    const Imath::V3f white = Imath::V3f(1) * matrix;
    const auto column = [&](int channel) {
        return glm::vec3(matrix[channel][0] / white.x, matrix[channel][1] / white.y, matrix[channel][2] / white.z);
    };
    return glm::mat3(column(0), column(1), column(2));
}

/// The picture is the display window. What the data window leaves of it is clear black, or black if there is no alpha.
std::vector<glm::vec4> in_display_window(std::vector<glm::vec4> pixels, const Imf::Header& header) {
    const Imath::Box2i& data = header.dataWindow();
    const Imath::Box2i& shown = header.displayWindow();
    if (data == shown) {
        return pixels;
    }
    const bool has_alpha = header.channels().findChannel(choose_channels(header.channels())[3]) != nullptr;
    const glm::u64vec2 size = size_of(shown);
    std::vector<glm::vec4> result(size.x * size.y, glm::vec4(0.0F, 0.0F, 0.0F, has_alpha ? 0.0F : 1.0F));
    for (std::int64_t y = std::max(data.min.y, shown.min.y); y <= std::min(data.max.y, shown.max.y); ++y) {
        for (std::int64_t x = std::max(data.min.x, shown.min.x); x <= std::min(data.max.x, shown.max.x); ++x) {
            result[(y - shown.min.y) * size.x + (x - shown.min.x)] =
                pixels[(y - data.min.y) * size_of(data).x + (x - data.min.x)];
        }
    }
    return result;
}

} // namespace

void kiln_read_exr(ByteSpan file, const SizeCheck& check_size, Image& image) {
    try {
        ExrBytes bytes(file);
        Imf::InputFile input(bytes, 0);
        const Imf::Header& header = input.header();
        const glm::u64vec2 shown = size_of(header.displayWindow());
        const glm::u64vec2 stored = size_of(header.dataWindow());
        check_size(shown.x, shown.y);
        check_size(stored.x, stored.y);
        std::vector<glm::vec4> pixels(stored.x * stored.y);
        if (header.channels().findChannel("RY") != nullptr) {
            read_luminance_and_chroma(file, pixels);
        } else {
            read_channels(input, pixels);
        }
        // Programs that do not use alpha may leave it zero.
        if (std::ranges::all_of(pixels, [](const glm::vec4& pixel) { return pixel.a == 0.0F; })) {
            std::ranges::for_each(pixels, [](glm::vec4& pixel) { pixel.a = 1.0F; });
        }
        image.is_premultiplied = true;
        image.to_srgb_primaries = to_srgb_primaries(header);
        image.width = static_cast<std::uint32_t>(shown.x);
        image.height = static_cast<std::uint32_t>(shown.y);
        image.floats = in_display_window(std::move(pixels), header);
    } catch (const Iex::BaseExc&) {
        fail(Code::FileMalformed, "the OpenEXR is damaged or cut short; copy or save it again");
    } catch (const std::invalid_argument&) {
        fail(Code::FileMalformed, "the OpenEXR's header is damaged; save it again");
    }
}

} // namespace kiln::pipeline
