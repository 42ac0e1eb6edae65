#include "core/image.hpp"

#include "binary/cpu_abi.hpp"
#include "core/error.hpp"

namespace tandem {
namespace {

static_assert(sizeof(cpu::ImageDescriptor) <= cpu::image_descriptor_bytes);

cpu::ImageDescriptor describe(const ImageLayout& layout, std::byte* pixels) {
  return {.channel_order = layout.format.image_channel_order,
          .channel_type = layout.format.image_channel_data_type,
          .channel_bytes = static_cast<unsigned>(channel_bytes(layout.format)),
          .pixel_bytes = static_cast<unsigned>(pixel_bytes(layout.format)),
          .width = static_cast<int>(layout.size[0]),
          .height = static_cast<int>(layout.size[1]),
          .slices = static_cast<int>(layout.size[2]),
          .row_pitch = layout.pitch.row,
          .slice_pitch = layout.pitch.slice,
          .pixels = reinterpret_cast<unsigned char*>(pixels),
          .srgb = srgb_tables(layout.format)};
}

}  // namespace

bool ImageLayout::has_rows() const {
  return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
         type == CL_MEM_OBJECT_IMAGE3D;
}

Image::Image(Context& context, const ImageLayout& layout, cl_mem_flags flags, void* host_pointer,
             std::vector<cl_mem_properties> properties)
    : Memory(context, layout.type, flags, layout.bytes(), host_pointer, std::move(properties)),
      layout_(layout),
      descriptor_(describe(layout, host())) {
  if (!(flags & CL_MEM_COPY_HOST_PTR)) return;
  // Row by row, since the padding after the last row may lie outside the user's allocation.
  const Size3 extent{layout.row_bytes(), layout.size[1], layout.size[2]};
  copy_on_host({host_span(host_pointer, size(), Access::read), host_span(host(), size(), Access::update),
                extent, layout.pitch, layout.pitch});
}

Image::Image(Memory& parent, const ImageLayout& layout, cl_mem_flags flags,
             std::vector<cl_mem_properties> properties)
    : Memory(parent, layout.type, flags, 0, layout.bytes(), std::move(properties)),
      layout_(layout),
      descriptor_(describe(layout, host())) {}

ImageRegion Image::locate(const size_t* origin, const size_t* region) const {
  require(origin && region, CL_INVALID_VALUE, "origin or region is null");
  Size3 limit = layout_.size;
  Pitch pitch = layout_.pitch;
  if (layout_.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    limit = {limit[0], limit[2], 1};
    pitch = {pitch.slice, layout_.bytes()};
  }
  for (size_t axis = 0; axis < limit.size(); ++axis) {
    require(region[axis] != 0, CL_INVALID_VALUE,
            "region has a zero; a dimension that the image lacks takes 1");
    require(origin[axis] < limit[axis] && region[axis] <= limit[axis] - origin[axis], CL_INVALID_VALUE,
            "origin and region reach outside the image");
  }
  const size_t pixel = descriptor_.pixel_bytes;
  return {.offset = origin[0] * pixel + origin[1] * pitch.row + origin[2] * pitch.slice,
          .extent = {region[0] * pixel, region[1], region[2]},
          .pitch = pitch};
}

}  // namespace tandem
