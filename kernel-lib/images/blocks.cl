// One element of cl_intel_subgroups' block accesses to an image, where x counts bytes and formats mean nothing.
#include "image.h"

// A read outside the image repeats the 32-bit word at its edge.
HELPER uchar byte_at(Image image, int x, int y) {
  const int row_bytes = image->width * image->pixel_bytes;
  if (x < 0 || x >= row_bytes) x = clamp((x < 0 ? 0 : row_bytes - 4) + (x & 3), 0, row_bytes - 1);
  return image->pixels[clamp(y, 0, image->height - 1) * image->row_pitch + x];
}

HELPER bool holds(Image image, int x, int y, uint bytes) {
  return x >= 0 && x + bytes <= image->width * image->pixel_bytes && (uint)y < (uint)image->height;
}

HELPER ulong read_element(Image image, int x, int y, uint bytes) {
  ulong element = 0;
  if (holds(image, x, y, bytes)) {
    __builtin_memcpy(&element, image->pixels + y * image->row_pitch + x, bytes);
  } else {
    for (uint i = 0; i < bytes; ++i) element |= (ulong)byte_at(image, x + i, y) << 8 * i;
  }
  return element;
}

HELPER void write_element(Image image, int x, int y, uint bytes, ulong element) {
  if (holds(image, x, y, bytes)) __builtin_memcpy(image->pixels + y * image->row_pitch + x, &element, bytes);
}

#define ELEMENTS(access, suffix, bytes)                                                             \
  ulong __tandem_image_block_read_##suffix##bytes(access image2d_t image, int x, int y) {           \
    return read_element(__tandem_unwrap(image), x, y, bytes);                                       \
  }                                                                                                 \
  void __tandem_image_block_write_##suffix##bytes(access image2d_t image, int x, int y, ulong element) { \
    write_element(__tandem_unwrap(image), x, y, bytes, element);                                    \
  }
#define SIZES(...) ELEMENTS(__VA_ARGS__, 1) ELEMENTS(__VA_ARGS__, 2) ELEMENTS(__VA_ARGS__, 4) ELEMENTS(__VA_ARGS__, 8)
SIZES(read_only, ro)
SIZES(write_only, wo)
SIZES(read_write, rw)
