// Ways of writing a kernel that neither the examples nor the random kernels use.

typedef struct {
  char tag;
  short pair[2];
  long wide;
  float4 vector;
} Record;

Record changed(Record record, int by) {
  record.pair[by & 1] += by;
  return record;
}

kernel void records(global const Record* in, global int4* out, Record fixed) {
  size_t i = get_global_id(0);
  Record own = in[i];
  Record other = changed(own, fixed.pair[own.tag & 1]);
  out[i] = (int4)(own.pair[0], other.pair[0] + other.pair[1], (own.wide ^ fixed.wide) >> 20,
                  as_int(fixed.vector.z));
}

kernel void packed_pixels(global const uchar* in, global uchar* out) {
  size_t i = get_global_id(0);
  vstore3(add_sat(vload3(i, in).zyx, (uchar3)(1, 2, 200)), i, out);
}

kernel void one_component(global ushort4* data, int n) {
  if (get_global_id(0) < n) data[get_global_id(0)].y = data[get_global_id(0)].w / 10;
}

kernel void by_groups(global const uint* in, global uint* out) {
  int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
  out[i] = in[get_global_id(0) - get_global_offset(0)] + get_global_size(0) + 1000 * get_num_groups(0);
}

kernel __attribute__((reqd_work_group_size(12, 1, 1))) void local_ids(global ushort* out) {
  out[get_global_id(0)] = get_local_id(0) + 100 * get_group_id(0);
}

kernel void walking_pointers(global const short* a, global const short* b, global int* out, char which) {
  size_t i = get_global_id(0);
  global const short* first = (which < 0 ? a : b) + i;
  int sum = 0;
  for (global const short* p = a + i; p < a + i + 3; ++p) sum += *p * (p - a - i);
  out[i] = sum + first[0] + first[60];
}

kernel void clamped_edges(global const short* in, global int* out, int n) {
  int i = get_global_id(0), sum = 0;
  for (int k = -2; k <= 2; ++k) sum += (k + 3) * in[clamp(i + k, 0, n - 1)];
  out[i] = sum;
}

kernel void placed_by_argument(global uint* data, global uint* totals, constant uint* table, int width) {
  size_t i = get_global_id(0);
  data[i + 2 * width] += table[width - 1] + table[width + (i & 3)];
  atomic_xor(totals + width, data[i + 2 * width]);
}

kernel void table_argument(global uchar* data, constant uchar* table) {
  data[get_global_id(0)] = table[data[get_global_id(0)] >> 2];
}

kernel void histogram(global const uint* in, global uint* bins) {
  atomic_inc(&bins[in[get_global_id(0)] % 5]);
}

kernel void search(global const uint* in, global char* out) {
  uint x = in[get_global_id(0)];
  char found = -1;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) {
      if ((x >> (8 * row + 2 * column) & 3) == row + 1) {
        found = 10 * row + column;
        goto done;
      }
    }
  }
done:
  out[get_global_id(0)] = found;
}

kernel void vector_lanes(global const char8* in, global short2* out) {
  size_t i = get_global_id(0);
  char8 v = in[i];
  char4 picked = shuffle(v, as_uchar4(v.lo));
  out[i] = (short2)(upsample(picked.x, (uchar)picked.w), any(v > (char8)100) + 2 * all(v != (char8)0));
}

kernel void classify(global const float* in, global uchar* out) {
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = isnan(x) | isinf(x) << 1 | isnormal(x) << 2 | isfinite(x) << 3 | signbit(x) << 4 |
                          islessgreater(x, 0.5f) << 5;
}

kernel void literal_lanes(global uint* out) { out[get_global_id(0)] += as_uchar4(0x11223344u).y; }

kernel void nothing(global int* unused) {}
