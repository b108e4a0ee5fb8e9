#pragma once

namespace kiln::pipeline {

/// All that a worker process does: it runs its parent's jobs, one after another, until the parent goes.
void serve_jobs();

} // namespace kiln::pipeline
