// The CRC-32 of each word, a nibble at a time from a table.
constant uint nibble_crc[16] = {0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4,
                                0x4db26158, 0x5005713c, 0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c,
                                0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c};

kernel void crc(global const uint* words, global uint* checksums) {
  size_t i = get_global_id(0);
  uint crc = ~words[i];
  for (int nibble = 0; nibble < 8; ++nibble) crc = (crc >> 4) ^ nibble_crc[crc & 15];
  checksums[i] = ~crc;
}
