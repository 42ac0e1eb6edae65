// For data that the build has packed into a driver. Its user links zlib.
#pragma once

#include <zlib.h>

#include <cstring>
#include <span>
#include <string>

#include "core/error.hpp"

namespace tandem {

inline std::string gunzip(std::span<const unsigned char> packed) {
  uint32_t size = 0;  // with which a gzip file ends
  std::memcpy(&size, packed.last(sizeof size).data(), sizeof size);
  std::string bytes(size, 0);
  z_stream stream{.next_in = const_cast<Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = reinterpret_cast<Bytef*>(bytes.data()),
                  .avail_out = size};
  constexpr int gzip_format = MAX_WBITS + 16;
  const bool whole = inflateInit2(&stream, gzip_format) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  require(whole, CL_OUT_OF_HOST_MEMORY, "no room to unpack the driver's own data");
  return bytes;
}

}  // namespace tandem
