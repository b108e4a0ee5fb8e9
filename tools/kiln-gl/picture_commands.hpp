#pragma once

#include "picture_options.hpp"

namespace kiln::tool {

Status run_render(const PictureOptions& options);
Status run_view(const PictureOptions& options);
Status run_report(const PictureOptions& options);

} // namespace kiln::tool
