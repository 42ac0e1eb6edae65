// Eight ChaCha quarter-rounds over a word, its position and a key.
uint4 quarter_round(uint4 s) {
  s.x += s.y;
  s.w = rotate(s.w ^ s.x, 16u);
  s.z += s.w;
  s.y = rotate(s.y ^ s.z, 12u);
  s.x += s.y;
  s.w = rotate(s.w ^ s.x, 8u);
  s.z += s.w;
  s.y = rotate(s.y ^ s.z, 7u);
  return s;
}

kernel void hash(global const uint* words, global uint* digests, uint2 key) {
  uint i = get_global_id(0);
  uint4 state = (uint4)(words[i], i, key);
  for (int round = 0; round < 8; ++round) state = quarter_round(state);
  digests[i] = state.x ^ state.y ^ state.z ^ state.w;
}
