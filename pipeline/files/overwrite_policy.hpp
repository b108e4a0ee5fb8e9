#pragma once

#include <vector>

#include "base/path.hpp"

namespace kiln::pipeline {

/// What a command is about to write. It decides how an earlier output of the same command is recognised.
enum class OutputKind {
    /// A file that a build copies, or an entry that is unpacked.
    Entry,
    Pack,
    JsonReport,
    JunitReport,
    Depfile,
    Log,
    HtmlReport,
    /// Any file of `export`.
    Export,
    /// The PNG of `render`.
    Render,
};

/// One file that a command means to write.
struct PlannedWrite {
    Path path;
    OutputKind kind = OutputKind::Entry;
    /// Whether the command line has this very path, and not only a folder or a file beside it.
    bool is_named = true;
    /// Whether the command's own records show that it wrote the file that is there.
    bool is_recorded = false;
};

/// Decides for every command whether a path may be replaced.
struct OverwritePolicy {
    /// The files that this call reads.
    std::vector<Path> inputs;
    /// The folder that this call takes its sources from, or empty.
    Path source_folder;
    /// `--force`: any file may be replaced.
    bool force = false;

    /// Fails with Code::Overwrite, placed at the path, if writing would replace a folder, an input, a source, or a file
    /// that the user did not name and kiln did not write. A missing or empty file, a stream, and an earlier output of
    /// the same command pass.
    void check(const PlannedWrite& write) const;
};

} // namespace kiln::pipeline
