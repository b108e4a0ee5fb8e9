#pragma once

// The subcommands. Each returns the program's exit status.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "build/run.hpp"
#include "export/posing.hpp"
#include "files/overwrite_policy.hpp"
#include "pack/packing.hpp"

namespace kiln::tool {

enum class Status { Success = 0, Failed = 1, WrongCall = 2 };

/// For `build` and `convert`. A path is empty where that file is not wanted.
struct CookOptions {
    pipeline::PlanOptions plan;
    pipeline::BuildOptions build;

    pipeline::PackOptions pack;
    bool explain = false;
    bool watch = false;
    std::filesystem::path report;
    std::filesystem::path junit;
    std::filesystem::path depfile;
    std::filesystem::path log;
    /// The flags that were given for settings of models, of images, and of either, as they are spelt.
    std::vector<std::string> model_flags;
    std::vector<std::string> image_flags;
    std::vector<std::string> general_flags;

    /// Warns that each of those flags has no effect, for the reason given.
    void warn_of_unused_settings(std::string_view reason) const;
};

struct ExportOptions {
    std::string model;
    std::filesystem::path output;
    std::size_t lod = 0;
    pipeline::PoseOptions pose;
};

enum class DiffFormat { Text, Json, Markdown };

Status run_build(const std::filesystem::path& source, CookOptions options);
Status run_convert(const std::vector<std::filesystem::path>& files, const CookOptions& options);
Status run_diff(const std::string& before, const std::string& after, DiffFormat format);
Status run_export(const ExportOptions& options, const pipeline::OverwritePolicy& policy);
Status run_inspect(const std::string& file, bool as_json);
Status run_pack(const std::filesystem::path& folder, const pipeline::PackOptions& options);
Status run_unpack(const std::string& path, const std::filesystem::path& folder,
                  const pipeline::OverwritePolicy& policy);
Status run_prune(const std::string& folder, std::uint64_t most_bytes);
/// `source` is empty unless the build is to be compared with that.
Status run_verify(const std::vector<std::string>& paths, const std::string& source, const CookOptions& options);

} // namespace kiln::tool
