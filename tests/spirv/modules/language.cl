// Each kernel must give from SPIR-V what it gives from source. A work-item has 16 words of `out` to itself.
#define KERNEL(name) kernel void name(global const uint* in, global uint* out)
#define ITEM const size_t id = get_global_id(0); const uint x = in[id], y = in[id + 1]; out += 16 * id

KERNEL(work_items) {
  ITEM;
  out[0] = get_work_dim();
  out[1] = get_global_size(0) + get_global_size(1);
  out[2] = get_local_id(x % 3);
  out[3] = get_local_size(0) * get_enqueued_local_size(0);
  out[4] = get_group_id(0) + 100 * get_num_groups(0);
  out[5] = get_global_offset(0) + get_global_linear_id();
  out[6] = get_local_linear_id();
}

KERNEL(integers) {
  ITEM;
  const int s = x, t = (int)y >> 20 | 2;
  out[0] = x + y * 3 - (x ^ ~y);
  out[1] = x / (y % 100 + 1) + x % (y | 1);
  out[2] = s / t + s % t;
  out[3] = (x << y) + (x >> y) + (s >> y);
  out[4] = (s < t) + 2 * (x < y) + 4 * (s >= -t) + 8 * (x == y);
  out[5] = (long)s * t >> 20;
  out[6] = (char)x + (ushort)y;
  out[7] = abs(s) + abs_diff(s, t) + abs_diff(x, y);
  out[8] = add_sat(s, (int)y) ^ sub_sat(x, y);
  out[9] = hadd(s, t) + rhadd(x, y) + mul_hi(s, t) + mul_hi(x, y);
  out[10] = clamp(s, -5, 1000) + min(x, y) + max(s, t);
  out[11] = clz(x) + ctz(y) + popcount(x) + rotate(x, y);
  out[12] = upsample((short)x, (ushort)y) + mad_sat(s, t, s) + mad24(x & 255, y & 255, x);
  out[13] = bitselect(x, y, x >> 3) + select(x, y, x & 1);
}

KERNEL(floats) {
  ITEM;
  const float f = (int)x * 0x1p-28f, g = y * 0x1p-30f;
  global float* result = (global float*)out;
  float whole;
  int exponent;
  result[0] = f / g;
  result[1] = sin(f);
  result[2] = pow(g, f);
  result[3] = fma(f, g, -f);
  result[4] = fract(f, &whole);
  result[5] = whole;
  result[6] = frexp(f, &exponent);
  result[7] = ldexp(g, exponent);
  result[8] = sincos(f, result + 9);
  result[10] = fmod(f, g);
  result[11] = length((float3)(f, g, 1));
  result[12] = dot((float4)(f, g, 2, 3), (float4)(g));
  result[13] = sqrt((double)g);
  out[14] = isnan(log(f)) + 2 * isinf(exp(20 * f)) + 4 * signbit(f) + 8 * (f < g) + 16 * !(f >= g);
  out[15] = ilogb(f) + as_uint(nan(x));
}

KERNEL(conversions) {
  ITEM;
  const float f = (int)x * 0x1p-22f;
  out[0] = (int)f;
  out[1] = convert_int_rte(f) + 3 * convert_int_rtp(f) + 5 * convert_int_rtn(f);
  out[2] = convert_uchar_sat(f) + 256 * convert_char_sat_rte(f);
  out[3] = convert_ushort_sat((int)x >> 14) + convert_short_sat(y >> 16);
  out[4] = as_uint(convert_float_rtz(x)) ^ as_uint(convert_float_rtp((int)y));
  out[5] = as_uint(convert_uchar4_sat((int4)((int)x >> 22, y >> 23, -1, 300)));
  vstore_half_rtz(f, 0, (global half*)(out + 6));
  vstore_half4((float4)(f, -f, 1, 0), 0, (global half*)(out + 8));
  out[10] = as_uint(vload_half(1, (global half*)(out + 8)));
}

KERNEL(vectors) {
  ITEM;
  uint4 v = vload4(0, in + id);
  const uint8 wide = (uint8)(v.wzyx, v.lo, x, y);
  v.xz = wide.s61;
  vstore4(v * 3 + wide.odd, 0, out);
  vstore4(shuffle(v, wide.hi), 1, out);
  vstore4(select(v, wide.lo, v > wide.hi), 2, out);
  vstore3(as_uint4(as_uchar16(v).sfedcba9876543210).xyz, 4, out);
  out[15] = any(v > x) + 2 * all(v != 0) + 4 * wide[x & 7];
}

uint collatz(uint n) {
  uint steps = 0;
  for (; n > 1 && steps < 50; ++steps) n = n & 1 ? 3 * n + 1 : n / 2;
  return steps;
}

KERNEL(flow) {
  ITEM;
  out[0] = collatz(x % 1000);
  switch (y % 7) {
    case 0:
    case 3: out[1] = 10; break;
    case 5: out[1] = in[5];
    case 6: out[2] = 12; break;
    default: out[3] = y;
  }
  uint sum = 0;
#pragma unroll 1
  for (uint i = 0; i < x % 9; ++i) {
    if (in[i] & 1) continue;
    sum += in[i];
  }
  if (x & 8) return;
  out[4] = sum;
}

KERNEL(indices) {
  ITEM;
  global const uint* middle = in + 128;
  const int back = id - 100, step = (x & 3) - 2;
  out[0] = middle[back] + middle[back + 1] + middle[-back * 3 / 4];
  out[1] = in[(uint)(id + 0xffffffff + (id == 0))];
  out[2] = (long)(int)(x + id) * 4 >> 32;
  for (int k = 0; k < y % 40; ++k) out[3] += middle[k * step] ^ in[id + k];
}

typedef struct { char tag; float4 place; short counts[3]; } Record;
typedef struct __attribute__((packed)) { char tag; uint number; } Tight;
constant Record records[2] = {{1, (float4)(1, 2, 3, 4), {5, 6, 7}}, {8, (float4)(9), {10, 11, 12}}};
global uint program_variable = 77;

Record changed(Record record, uint x) {
  record.counts[x % 3] = x;
  return record;
}

KERNEL(structs) {
  ITEM;
  const Record before = records[x & 1], after = changed(before, y);
  uint table[6] = {3, 1, 4, 1, 5, 9};
  table[x % 6] = y;
  out[0] = before.counts[y % 3] + 100 * after.counts[x % 3];
  out[1] = after.tag + after.place.z;
  out[2] = table[y % 6] + program_variable;
  out[3] = ((global const Tight*)in)[id].number;
}

void add_to(uint* place, uint x) { *place += x; }

KERNEL(local_memory) {
  ITEM;
  local uint tile[64], copy[64];
  uint own = 1;
  const size_t lane = get_local_id(0);
  event_t copied = async_work_group_copy(copy, in, 32, 0);
  tile[lane] = x;
  add_to(tile + lane, y);
  add_to(&own, y);
  add_to(out, own);
  wait_group_events(1, &copied);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[1] = tile[lane ^ 5] + copy[lane % 32];
  out[2] = work_group_reduce_add(x) + work_group_scan_exclusive_min((int)y) + work_group_scan_inclusive_max(y);
  out[3] = work_group_broadcast(x, 3);
}

KERNEL(atomics) {
  ITEM;
  local uint total, highest;
  local int lowest;
  if (get_local_id(0) == 0) total = highest = lowest = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, x);
  atomic_inc(&total);
  atomic_max(&highest, x);
  atomic_min(&lowest, (int)x);
  barrier(CLK_LOCAL_MEM_FENCE);
  vstore3((uint3)(total, highest, lowest), 0, out);
  out[3] = x & 1;
  out[4] = atomic_cmpxchg(out + 3, 1, y);
  out[5] = atomic_xchg(out + 3, x);
  atomic_xor(out + 3, y);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  global atomic_uint* word = (global atomic_uint*)(out + 6);
  atomic_store_explicit(word, x, memory_order_release, memory_scope_device);
  out[7] = atomic_fetch_sub(word, y) + atomic_load_explicit(word, memory_order_acquire, memory_scope_device);
}

__attribute__((intel_reqd_sub_group_size(8))) KERNEL(sub_groups) {
  ITEM;
  out[0] = get_sub_group_local_id() + 100 * get_sub_group_id() + 10000 * get_num_sub_groups();
  out[1] = get_sub_group_size() + 100 * get_max_sub_group_size();
  out[2] = sub_group_reduce_add(x) + sub_group_scan_inclusive_min((int)x) + sub_group_scan_exclusive_max(y);
  out[3] = sub_group_broadcast(x, 2);
  out[4] = sub_group_shuffle(x, y % 8) + sub_group_shuffle_xor(x, 3);
  out[5] = sub_group_shuffle_up(x, 1) * (get_sub_group_local_id() > 0);
  out[6] = sub_group_shuffle_down(x, 2) * (get_sub_group_local_id() < 6);
  out[7] = sub_group_rotate(x, 3) + sub_group_clustered_rotate(y, 1, 4);
  out[8] = sub_group_clustered_reduce_add(x, 2);
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  if (x & 4) {
    const uint4 ballot = sub_group_ballot(y & 1);
    out[9] = ballot.x + 256 * sub_group_ballot_bit_count(ballot) + 4096 * sub_group_ballot_exclusive_scan(ballot);
    out[10] = sub_group_non_uniform_reduce_xor(y) + sub_group_non_uniform_scan_inclusive_mul(y);
    out[11] = sub_group_broadcast_first(y);
    out[12] = !!sub_group_elect() + 2 * !!sub_group_non_uniform_any(y & 2) + 4 * !!sub_group_non_uniform_all_equal(y & 1);
  }
}

KERNEL(bits_and_halves) {
  ITEM;
  out[0] = bitfield_insert(x, y, 5, 9) + bit_reverse(x);
  out[1] = bitfield_extract_signed((int)x, 3, 7) + bitfield_extract_unsigned(y, 20, 12);
  out[2] = dot(as_uchar4(x), as_uchar4(y)) + dot(as_char4(x), as_char4(y));
  out[3] = dot_acc_sat(as_char4(x), as_char4(y), INT_MAX - 100);
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
  const half h = (half)(x % 100) / (half)8;
  out[4] = as_ushort(sqrt(h)) + as_ushort((half)(h + (half)1));
}
