#include "base/cooked_names.hpp"
#include "kiln-gl/preview/channel_view.hpp"
#include "kiln-gl/preview/picture_commands.hpp"
#include "kiln-gl/preview/picture_output.hpp"
#include "kiln-gl/preview/texture_picture.hpp"

namespace kiln::tool {

Status run_render_texture(const PictureOptions& options) {
    OpenAssets assets(options.cook);
    const Handle<Texture> texture = assets.load<Texture>(assets.open_one(options.file, pipeline::texture_suffix));
    write_picture(options, assets,
                  texture_picture(*texture, options.mip.value_or(0), channel_number(texture_channels, options.show),
                                  options.exposure),
                  {});
    return Status::Success;
}

} // namespace kiln::tool
