#pragma once

#include "build/output_folder.hpp"
#include "build/plan.hpp"

namespace kiln::pipeline {

/// Checks, before a build changes anything, that it will lose nothing that it was not meant to. These are errors unless
/// `force` is set: a source tree that is not the one which the folder was built from, a tree or a submodule that has
/// become empty, and a copy that would replace a file which kiln did not write.
///
/// If there is none, it records the source in the folder, and sets aside any copy that a person has edited there.
void guard_output_folder(const Plan& plan, OutputFolder& folder, bool force, Diagnostics& diagnostics);

} // namespace kiln::pipeline
