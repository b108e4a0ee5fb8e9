#pragma once

#include "cli/picture_options.hpp"

namespace kiln::tool {

Status run_render(const PictureOptions& options);
Status run_view(const PictureOptions& options);
/// These two take over from those for a level.
Status run_render_level(const PictureOptions& options);
Status run_view_level(const PictureOptions& options);
/// And these two for a texture.
Status run_render_texture(const PictureOptions& options);
Status run_view_texture(const PictureOptions& options);
Status run_diff_page(const PictureOptions& options);
Status run_edit(const PictureOptions& options);
Status run_report(const PictureOptions& options);

} // namespace kiln::tool
