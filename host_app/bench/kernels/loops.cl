// Long loops in each work-item: divergent ones, private arrays and hashes.

kernel void mandelbrot(global int* iterations, int size, int limit) {
  int px = get_global_id(0);
  int py = get_global_id(1);
  float cx = -2.0f + 3.0f * px / size;
  float cy = -1.5f + 3.0f * py / size;
  float x = 0.0f;
  float y = 0.0f;
  int i = 0;
  while (i < limit && x * x + y * y <= 4.0f) {
    float next = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next;
    i++;
  }
  iterations[py * size + px] = i;
}

kernel void collatz(global uint* lengths) {
  size_t id = get_global_id(0);
  ulong n = id + 1;
  uint steps = 0;
  while (n != 1) {
    if (n % 2 == 0) {
      n /= 2;
    } else {
      n = 3 * n + 1;
    }
    steps++;
  }
  lengths[id] = steps;
}

#define NEIGHBOURS 8

// The distance from each query to its eighth nearest point, by insertion into a private array.
kernel void nearest_neighbours(global const float* queries, global const float* points, int count,
                               global float* radius) {
  int id = get_global_id(0);
  float best[NEIGHBOURS];
  for (int k = 0; k < NEIGHBOURS; k++) best[k] = INFINITY;

  for (int p = 0; p < count; p++) {
    float gap = fabs(points[p] - queries[id]);
    if (gap >= best[NEIGHBOURS - 1]) continue;
    int k = NEIGHBOURS - 1;
    for (; k > 0 && best[k - 1] > gap; k--) best[k] = best[k - 1];
    best[k] = gap;
  }
  radius[id] = best[NEIGHBOURS - 1];
}

#define WORD 16

// Levenshtein's distance from each word to the pattern, with one row of the table in private memory.
kernel void edit_distance(global const uchar* words, constant uchar* pattern, int length,
                          global int* distances) {
  uint id = get_global_id(0);
  int row[2 * WORD + 1];
  for (int j = 0; j <= length; j++) row[j] = j;

  for (int i = 0; i < WORD; i++) {
    uchar letter = words[id * WORD + i];
    int diagonal = row[0];
    row[0] = i + 1;
    for (int j = 1; j <= length; j++) {
      int replaced = diagonal + (letter != pattern[j - 1]);
      diagonal = row[j];
      row[j] = min(replaced, min(row[j], row[j - 1]) + 1);
    }
  }
  distances[id] = row[length];
}

// The first word of the SHA-1 digest of each four-byte nonce.
kernel void sha1_nonces(uint first, global uint* digests) {
  uint id = get_global_id(0);
  uint w[16] = {first + id, 0x80000000};
  w[15] = 32;
  uint a = 0x67452301, b = 0xefcdab89, c = 0x98badcfe, d = 0x10325476, e = 0xc3d2e1f0;

#pragma unroll
  for (int t = 0; t < 80; t++) {
    if (t >= 16) w[t & 15] = rotate(w[(t - 3) & 15] ^ w[(t - 8) & 15] ^ w[(t - 14) & 15] ^ w[t & 15], 1u);
    uint mixed;
    if (t < 20) {
      mixed = bitselect(d, c, b) + 0x5a827999;
    } else if (t < 40) {
      mixed = (b ^ c ^ d) + 0x6ed9eba1;
    } else if (t < 60) {
      mixed = bitselect(b, c, b ^ d) + 0x8f1bbcdc;
    } else {
      mixed = (b ^ c ^ d) + 0xca62c1d6;
    }
    uint next = rotate(a, 5u) + mixed + e + w[t & 15];
    e = d;
    d = c;
    c = rotate(b, 30u);
    b = a;
    a = next;
  }
  digests[id] = a + 0x67452301;
}

uint next_random(uint* state) {
  *state = *state * 747796405u + 2891336453u;
  uint word = ((*state >> ((*state >> 28) + 4)) ^ *state) * 277803737u;
  return (word >> 22) ^ word;
}

// Counts the random points that fall in a quarter circle.
kernel void monte_carlo_pi(global uint* hits, int samples) {
  uint state = get_global_id(0);
  uint inside = 0;
  for (int i = 0; i < samples; i++) {
    uint x = next_random(&state) >> 17;
    uint y = next_random(&state) >> 17;
    if (x * x + y * y < 1u << 30) inside++;
  }
  hits[get_global_id(0)] = inside;
}
