#include "cli/last_build.hpp"

#include "base/cooked_names.hpp"
#include "base/wire.hpp"
#include "os/filesystem.hpp"
#include "os/whole_files.hpp"

namespace kiln::tool {
namespace {

using pipeline::ActionKind;

pipeline::Path place_in(const pipeline::Path& output) {
    return output / ".kiln" / "remarks";
}

std::string stored_in(const pipeline::Path& output) {
    const pipeline::Path place = place_in(output);
    return pipeline::os::is_file(place) ? std::string(pipeline::as_text(pipeline::read_file(place.string()))) : "";
}

std::string main_file_of(const pipeline::AssetReport& asset) {
    const pipeline::ActionId& id = asset.id;
    const bool has_clips_alone =
        asset.outputs.size() == 1 && asset.outputs.front().name.ends_with(pipeline::set_suffix);
    return id.source +
           std::string(has_clips_alone && id.kind == ActionKind::Model ? pipeline::set_suffix : main_suffix(id));
}

} // namespace

void add_messages(const pipeline::AssetReport& asset, std::vector<BuildMessage>& messages) {
    if (!asset.diagnostics.empty()) {
        add_messages(main_file_of(asset), asset.diagnostics, messages);
    }
}

void add_messages(const std::string& file, std::span<const pipeline::Diagnostic> said,
                  std::vector<BuildMessage>& messages) {
    std::transform(said.begin(), said.end(), std::back_inserter(messages), [&file](const pipeline::Diagnostic& one) {
        return BuildMessage{file, one.severity == pipeline::Severity::Error, to_string(one)};
    });
}

void hide_folders(const std::vector<pipeline::Path>& folders, std::vector<BuildMessage>& messages) {
    for (const pipeline::Path& folder : folders) {
        const pipeline::Path normal = pipeline::normal_path(folder);
        const std::string name = normal.filename().string();
        for (BuildMessage& message : messages) {
            for (std::size_t at = 0;
                 !name.empty() && (at = message.text.find(normal.string(), at)) != std::string::npos;
                 at += name.size()) {
                message.text.replace(at, normal.string().size(), name);
            }
        }
    }
}

void save_messages(const pipeline::Path& output, const std::vector<BuildMessage>& messages) {
    const std::string text = messages.empty() ? "" : pipeline::encode(messages);
    // They are only for a report, and the build has said what is wrong with a folder that cannot be written.
    pipeline::Diagnostics unsaid("");
    unsaid.guard([&] {
        if (text.empty()) {
            std::ignore = pipeline::os::remove(place_in(output));
        } else if (pipeline::os::is_folder(place_in(output).parent_path()) && stored_in(output) != text) {
            pipeline::StagedFile(place_in(output), pipeline::as_bytes(text)).commit();
        }
    });
}

std::vector<BuildMessage> load_messages(const pipeline::Path& output) {
    return pipeline::decode<std::vector<BuildMessage>>(stored_in(output)).value_or(std::vector<BuildMessage>());
}

} // namespace kiln::tool
