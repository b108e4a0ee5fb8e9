#include "files/file_sniffing.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace kiln::pipeline {
namespace {

using namespace std::string_view_literals;

struct Signature {
    std::string_view start;
    std::string_view description;
};

constexpr auto archives = std::to_array<Signature>({{"PK\3\4", "a ZIP archive"},
                                                    {"Rar!\x1A", "a RAR archive"},
                                                    {"7z\xBC\xAF", "a 7-Zip archive"},
                                                    {"\x1F\x8B\x08", "a gzip archive"},
                                                    {"\x28\xB5\x2F\xFD", "a zstd archive"}});

constexpr auto others = std::to_array<Signature>({{"\x89PNG", "a PNG image"},
                                                  {"\xFF\xD8\xFF", "a JPEG image"},
                                                  {"GIF8", "a GIF image"},
                                                  {"DDS ", "a DDS image"},
                                                  {"8BPS", "a Photoshop image"},
                                                  {"II*\0"sv, "a TIFF image"},
                                                  {"MM\0*"sv, "a TIFF image"},
                                                  {"\x76\x2F\x31\x01", "an OpenEXR image"},
                                                  {"#?RADIANCE", "a Radiance HDR image"},
                                                  {"\xABKTX", "a KTX image"},
                                                  {"RIFF", "a WebP image or another RIFF file"},
                                                  {"%PDF", "a PDF document"},
                                                  {"BLENDER", "a Blender scene"},
                                                  {"//Maya ASCII", "a Maya scene"},
                                                  {"\xD0\xCF\x11\xE0", "a 3ds Max scene or an Office document"},
                                                  {"Kaydara FBX Binary", "a binary FBX file"},
                                                  {"; FBX", "an ASCII FBX file"},
                                                  {"glTF", "a binary glTF file"},
                                                  {"\x7F\x45LF", "a compiled program or object file"},
                                                  {"\x64\x86", "a compiler's object file"},
                                                  {"\x4C\x01", "a compiler's object file"},
                                                  {"\0\5\x16\7"sv, "a macOS resource fork"}});

std::string_view find_signature(ByteSpan file, std::span<const Signature> signatures) {
    const auto found = std::find_if(signatures.begin(), signatures.end(), [&](const Signature& signature) {
        return as_text(file).starts_with(signature.start);
    });
    return found == signatures.end() ? "" : found->description;
}

bool is_web_page(std::string_view start) {
    constexpr std::array tags = {"<!doctype html"sv, "<html"sv, "<head"sv, "<body"sv, "<script"sv, "<error>"sv};
    return start.starts_with('<') && std::any_of(tags.begin(), tags.end(), [start](std::string_view tag) {
               return start.find(tag) != std::string_view::npos;
           });
}

} // namespace

void refuse_wrong_content(ByteSpan file) {
    constexpr std::size_t sampled_bytes = 2048;
    if (file.empty()) {
        fail(Code::FileEmpty, "the file is empty (0 bytes); copy or export it again");
    }
    if (std::all_of(file.begin(), file.end(), [](std::byte byte) { return byte == std::byte{0}; })) {
        fail(Code::FileEmpty, "the file is empty but for zeros, as after an interrupted copy; copy it again");
    }
    std::string storage;
    std::string start(trim(decode_text(as_text(file).substr(0, sampled_bytes), storage)));
    std::transform(start.begin(), start.end(), start.begin(), ascii_lower);
    if (start.empty() && file.size() <= sampled_bytes) {
        fail(Code::FileEmpty, "the file is empty but for blanks; copy or export it again");
    }
    if (start.starts_with("version https://") && start.find("oid sha256:") != std::string::npos) {
        fail(Code::FileKind, "this is a Git LFS pointer, not the file that it points to; run 'git lfs pull'");
    }
    if (is_web_page(start)) {
        fail(Code::FileKind, "this is a web page (HTML) saved under the file's name; download the file itself");
    }
    if (const std::string_view archive = find_signature(file, archives); !archive.empty()) {
        fail(Code::FileKind, "this is {}; unpack it first", archive);
    }
}

std::string_view describe_content(ByteSpan file) {
    return find_signature(file, others);
}

void fail_wrong_kind(ByteSpan file, std::string_view expected) {
    if (const std::string_view content = describe_content(file); !content.empty()) {
        fail(Code::FileKind, "this is {}, not {}; export it as one, or correct its name", content, expected);
    }
    fail(Code::FileKind, "this is not {}; export it again", expected);
}

void refuse_unmarked_wide_text(std::string_view text, const Place& place) {
    const std::string_view start = text.substr(0, 64);
    const auto zeros = std::count(start.begin(), start.end(), '\0');
    const auto letters = std::count_if(start.begin(), start.end(), [](unsigned char letter) { return letter >= '\t'; });
    if (!start.empty() && 2 * zeros >= std::ssize(start) && 4 * letters >= std::ssize(start) &&
        zeros + letters >= std::ssize(start) * 7 / 8) {
        throw Failure(Code::FileKind,
                      "this seems to be UTF-16 or UTF-32 text with no byte order mark; save it as UTF-8", place);
    }
}

} // namespace kiln::pipeline
