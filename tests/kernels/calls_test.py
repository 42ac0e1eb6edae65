"""Kernels that are made of calls, in the shapes that people write."""

import hashlib
import os
import tempfile
import unittest

import numpy as np
import pyopencl as cl
from launching import QUEUE, run
from numpy.testing import assert_allclose, assert_array_equal

ITEMS, GROUP = 222, 37  # groups end in a partial vector
KEPT = "#define KEPT __attribute__((noinline))\n"
IS_DEBUG = os.getenv("POCL_EXTRA_BUILD_FLAGS") == "-g"  # then all calls are inlined
PRIME = 2**256 - 2**32 - 977

FIELD = """
typedef struct { uint limb[8]; } number;
// Adds high * 2^256, which is high * (2^32 + 977) in this field.
KEPT void fold(uint* r, ulong high) {
  while (high) {
    ulong carry = (high & 0xffffffff) * 977 + r[0];
    r[0] = carry;
    carry = (carry >> 32) + (high >> 32) * 977 + (high & 0xffffffff) + r[1];
    r[1] = carry;
    carry = (carry >> 32) + (high >> 32);
    for (int i = 2; i < 8; ++i) { carry += r[i]; r[i] = carry; carry >>= 32; }
    high = carry;
  }
}
KEPT void add(number* r, const number* a, const number* b) {
  ulong carry = 0;
  for (int i = 0; i < 8; ++i) { carry += (ulong)a->limb[i] + b->limb[i]; r->limb[i] = carry; carry >>= 32; }
  fold(r->limb, carry);
}
KEPT void multiply(number* r, const number* a, const number* b) {
  uint wide[16] = {0};
  for (int i = 0; i < 8; ++i) {
    ulong carry = 0;
    for (int j = 0; j < 8; ++j) {
      carry += (ulong)a->limb[i] * b->limb[j] + wide[i + j];
      wide[i + j] = carry;
      carry >>= 32;
    }
    wide[i + 8] = carry;
  }
  ulong carry = 0;
  for (int i = 0; i < 8; ++i) {
    carry += wide[i] + (ulong)wide[i + 8] * 977 + (i ? wide[i + 7] : 0);
    r->limb[i] = carry;
    carry >>= 32;
  }
  fold(r->limb, carry + wide[15]);
}
kernel void k(global number* data, int rounds) {
  number x = data[get_global_id(0)], y = x;
  for (int i = 0; i < rounds; ++i) {
    multiply(&y, &y, &y);
    if (get_global_id(0) >> i % 8 & 1) multiply(&y, &x, &y);
    add(&x, &x, &y);
  }
  data[get_global_id(0)] = x;
}"""

SHA1 = """
typedef struct { uint state[5]; uint length; uchar block[64]; } context;
KEPT void compress(context* c) {
  uint w[16], a = c->state[0], b = c->state[1], x = c->state[2], d = c->state[3], e = c->state[4];
  for (int i = 0; i < 16; ++i) {
    const uchar* p = c->block + 4 * i;
    w[i] = (uint)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
  }
  #pragma unroll
  for (int i = 0; i < 80; ++i) {
    if (i >= 16) w[i & 15] = rotate(w[(i - 3) & 15] ^ w[(i - 8) & 15] ^ w[(i - 14) & 15] ^ w[i & 15], 1u);
    uint f = i < 20 ? bitselect(d, x, b) + 0x5a827999 : i < 40 ? (b ^ x ^ d) + 0x6ed9eba1
           : i < 60 ? bitselect(b, x, b ^ d) + 0x8f1bbcdc : (b ^ x ^ d) + 0xca62c1d6;
    uint next = rotate(a, 5u) + f + e + w[i & 15];
    e = d; d = x; x = rotate(b, 30u); b = a; a = next;
  }
  c->state[0] += a; c->state[1] += b; c->state[2] += x; c->state[3] += d; c->state[4] += e;
}
KEPT void update(context* c, const uchar* bytes, uint count) {
  for (uint i = 0; i < count; ++i) {
    c->block[c->length++ % 64] = bytes[i];
    if (c->length % 64 == 0) compress(c);
  }
}
KEPT void finish(context* c, uchar* digest) {
  uchar padding[64] = {0x80}, bits[8];
  for (int i = 0; i < 8; ++i) bits[i] = (ulong)c->length * 8 >> (56 - 8 * i);
  update(c, padding, 1 + (119 - c->length % 64) % 64);
  update(c, bits, 8);
  for (int i = 0; i < 20; ++i) digest[i] = c->state[i / 4] >> (24 - i % 4 * 8);
}
kernel void k(global uchar* data, int rounds, int spread) {
  size_t id = get_global_id(0);
  uchar message[100];
  for (int i = 0; i < 100; ++i) message[i] = data[100 * id + i];
  for (int i = 0; i < rounds; ++i) {
    context c = {{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0}};
    update(&c, message, 100 - id % spread);
    finish(&c, message);
  }
  for (int i = 0; i < 20; ++i) data[100 * id + i] = message[i];
}"""

RAYS = """
typedef struct { float3 origin, direction; } ray;
typedef struct { float3 normal; float distance; int sphere; } hit;
KEPT float distance_to(ray r, float4 sphere) {
  float3 to = sphere.xyz - r.origin;
  float along = dot(to, r.direction), inside = along * along - dot(to, to) + sphere.w * sphere.w;
  if (along < 0 || inside < 0) return INFINITY;
  return along - sqrt(inside);
}
KEPT hit nearest(const ray* r, constant float4* spheres, int count) {
  hit best = {(float3)0, INFINITY, -1};
  for (int i = 0; i < count; ++i) {
    float distance = distance_to(*r, spheres[i]);
    if (distance < best.distance) { best.distance = distance; best.sphere = i; }
  }
  if (best.sphere < 0) return best;
  best.normal = normalize(r->origin + best.distance * r->direction - spheres[best.sphere].xyz);
  return best;
}
KEPT float3 bounce(ray* r, hit h) {
  r->origin += h.distance * r->direction;
  r->direction -= 2 * dot(r->direction, h.normal) * h.normal;
  return fabs(h.normal);
}
kernel void k(global float* pixels, constant float4* spheres, int count) {
  int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
  ray r = {(float3)0, normalize((float3)(2.0f * x / width - 1, 2.0f * y / get_global_size(1) - 1, 1))};
  float3 colour = 0;
  for (int depth = 1; depth <= 2; ++depth) {
    hit h = nearest(&r, spheres, count);
    if (h.sphere < 0) break;
    colour += bounce(&r, h) / depth;
  }
  vstore3(colour, y * width + x, pixels);
}"""
SPHERES = np.float32([[-1.1, 0, 3, 1], [1.1, 0.2, 3, 1], [0, -2, 4, 1], [0, 2.5, 4, 1.2]])

SMOOTHING = """
KEPT float weigh(float4 texel, float gain) { return gain * (texel.x + 2 * texel.w); }
KEPT float fetch(read_only image2d_t image, int x) {
  const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  return weigh(read_imagef(image, edge, (int2)(x, 0)), 2);
}
KEPT float pair(local const float* row, int i, int n) { return row[i] + row[(i + 1) % n]; }
KEPT float smooth(local float* row, float own) {
  row[get_local_id(0)] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = pair(row, get_local_id(0), get_local_size(0));
  barrier(CLK_LOCAL_MEM_FENCE);
  return sum;
}
kernel void k(global float* out, read_only image2d_t image) {
  local float row[64];
  int x = get_global_id(0);
  out[x] = smooth(row, smooth(row, fetch(image, x - 1) + fetch(image, x + 1)));
}"""


def call_tree(levels):
    """No function is marked, and there are 2^levels calls of the first."""
    source = "uint f0(uint x) { return rotate(x, 5u) * 0x9e3779b1 + 1; }\n"
    for n in range(1, levels + 1):
        source += f"uint f{n}(uint x) {{ return f{n - 1}(f{n - 1}(x) ^ {n}) + x; }}\n"
    return source + f"kernel void k(global uint* x) {{ x += get_global_id(0); *x = f{levels}(*x); }}"


def traced(width, height):
    """The colours, and which pixels have no ray that grazes a sphere, where rounding would decide."""
    y, x = np.indices((height, width)).reshape(2, -1)
    direction = np.c_[2 * x / width - 1, 2 * y / height - 1, np.ones(x.size)]
    direction /= np.linalg.norm(direction, axis=1, keepdims=True)
    origin, colour = np.zeros_like(direction), np.zeros_like(direction)
    alive, is_clear = np.ones(x.size, bool), np.ones(x.size, bool)
    for depth in 1, 2:
        to = SPHERES[:, :3] - origin[:, None]
        along = (to * direction[:, None]).sum(axis=2)
        inside = along**2 - (to**2).sum(axis=2) + SPHERES[:, 3] ** 2
        is_clear &= ~alive | (abs(inside) > 0.01).all(axis=1)
        distances = np.where((along < 0) | (inside < 0), np.inf, along - np.sqrt(abs(inside)))
        alive &= np.isfinite(distances.min(axis=1))
        origin += np.where(alive, distances.min(axis=1), 0)[:, None] * direction
        normal = origin - SPHERES[distances.argmin(axis=1), :3]
        normal *= alive[:, None] / np.linalg.norm(normal, axis=1, keepdims=True)
        direction -= 2 * (direction * normal).sum(axis=1, keepdims=True) * normal
        colour += abs(normal) / depth
    return colour, is_clear


class Calls(unittest.TestCase):
    def launch(self, source, *arguments, sizes=((ITEMS,), (GROUP,))):
        """Only vectorized code has a report that names calls."""
        log = run(KEPT + source, *sizes, *arguments)
        is_scalar = os.getenv("TANDEM_VECTORIZE") == "0" or IS_DEBUG
        if os.getenv("TANDEM_VECTORIZER_REPORT") == "1" and not is_scalar:
            self.assertIn("a call that stays a call", log)

    def test_field_arithmetic_whose_operands_alias(self):
        data = np.random.default_rng(1).integers(0, 256, (ITEMS, 32), np.uint8)
        data[::5] = 255  # carries run through every limb
        expected = []
        for item, row in enumerate(data):
            x = y = int.from_bytes(row.tobytes(), "little")
            for i in range(9):
                y = y * y * (x if item >> i % 8 & 1 else 1) % PRIME
                x = (x + y) % PRIME
            expected.append(x)
        self.launch(FIELD, data, np.int32(9))
        self.assertEqual([int.from_bytes(row.tobytes(), "little") % PRIME for row in data], expected)

    def test_hash_with_a_context_and_lengths_that_differ(self):
        data = np.random.default_rng(2).integers(0, 256, (ITEMS, 100), np.uint8)
        expected = data.copy()
        for item, row in enumerate(expected):
            for _ in range(2):
                row[:20] = list(hashlib.sha1(row[: 100 - item % 101].tobytes()).digest())
        self.launch(SHA1, data, np.int32(2), np.int32(101))
        assert_array_equal(data, expected)

    def test_ray_tracer(self):
        (expected, is_clear), pixels = traced(74, 40), np.zeros((74 * 40, 3), np.float32)
        self.launch(RAYS, pixels, SPHERES, np.int32(len(SPHERES)), sizes=((74, 40), (GROUP, 2)))
        self.assertGreater(is_clear.mean(), 0.95)
        assert_allclose(pixels[is_clear], expected[is_clear], atol=2e-3)

    def test_printf(self):
        source = r"""
        KEPT int noted(int x, float2 v) { if (x % 3 == 0) printf("%d %s %.1v2hlf\n", x, "at", v); return x; }
        kernel void k(global int* out) {
          int i = get_global_id(0);
          if (i % 2) out[i] = noted(i, (float2)(i, 0.5f)) + noted(1000 + i, 2);
        }"""
        out, terminal = np.zeros(ITEMS, np.int32), os.dup(1)
        with tempfile.TemporaryFile("w+") as printed:
            os.dup2(printed.fileno(), 1)
            try:
                self.launch(source, out)
            finally:
                os.dup2(terminal, 1)
                os.close(terminal)
            printed.seek(0)
            lines = printed.read().splitlines()
        expected = [f"{i} at {i}.0,0.5" for i in range(3, ITEMS, 6)]
        self.assertCountEqual(lines, expected + [f"{1000 + i} at 2.0,2.0" for i in range(5, ITEMS, 6)])
        assert_array_equal(out, [i % 2 * (1000 + 2 * i) for i in range(ITEMS)])

    def test_helpers_with_images_and_barriers_call_kept_ones(self):
        texels = np.random.default_rng(3).integers(0, 99, (1, ITEMS, 4)).astype(np.float32)
        out, weights = np.zeros(ITEMS, np.float32), np.pad(texels[0] @ [2, 0, 0, 4], 1, "edge")
        self.launch(SMOOTHING, out, cl.image_from_array(QUEUE.context, texels, 4))
        expected = (weights[:-2] + weights[2:]).reshape(-1, GROUP)
        for _ in range(2):
            expected = expected + np.roll(expected, -1, axis=1)
        assert_array_equal(out, expected.ravel())

    def test_call_tree_that_doubles_at_each_level(self):
        def f(n, x):
            if n == 0:
                return (x << 5 | x >> 27) * np.uint32(0x9E3779B1) + np.uint32(1)
            return f(n - 1, f(n - 1, x) ^ np.uint32(n)) + x

        levels, data = 8 if IS_DEBUG else 14, np.arange(ITEMS, dtype=np.uint32)
        expected = f(levels, data)
        self.launch(call_tree(levels), data)
        assert_array_equal(data, expected)
