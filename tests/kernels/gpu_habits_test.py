"""Code that C leaves undefined, or that only works where memory is touched as written, and that GPUs run."""

import unittest

import numpy as np
from launching import run
from numpy.testing import assert_array_equal

IDS = np.arange(512)


def results(body, prelude="", dtype=np.int32, options="", n=0):
    """What the items of eight groups leave in out, which starts as -1."""
    out = np.full(IDS.size, -1).astype(dtype)
    name = dict(int32="int", int64="long", float32="float")[np.dtype(dtype).name]
    source = f"{prelude}\nkernel void k(global {name}* out, int n) {{ int i = get_global_id(0); {body} }}"
    run(source, out.shape, (64,), out, np.int32(n), options=options)
    return out


class Integers(unittest.TestCase):
    def test_signed_arithmetic_wraps(self):
        for text, expected in {
            "(i * 214013 * 7919 + 2531011) & 0x7fffffff": (IDS * 214013 * 7919 + 2531011) & 0x7FFFFFFF,
            "i + (INT_MAX - 99) < 0": IDS >= 100,
            "(i << 20) * 16 / 16": (IDS << 24).astype(np.int32) >> 4,
            "-(i == 3 ? INT_MIN : i) < 0": IDS > 0,
            "(long)i * (LONG_MAX / 200) < 0": (IDS > 200) & (IDS <= 400),
        }.items():
            assert_array_equal(results(f"out[i] = {text};"), expected, text)

    def test_a_loop_ends_when_its_counter_wraps(self):
        body = "int rounds = 0; for (int v = i + 1; v > 0; v *= 2) ++rounds; out[i] = rounds;"
        assert_array_equal(results(body), 31 - np.floor(np.log2(IDS + 1)))

    def test_pointers_may_leave_their_arrays(self):
        body = "int a[4] = {i, 1, 2, 3}; int* one_based = a - 1000; out[i] = one_based[1000 + n];"
        assert_array_equal(results(body), IDS)

    def test_counting_the_zeros_of_zero(self):
        assert_array_equal(results("out[i] = 1; if (__builtin_clz(0) + i < 0) out[i] = 2;"), 1)


class OpenValues(unittest.TestCase):
    def assert_is_one_value(self, declaration, options="", prelude=""):
        body = f"{declaration}; out[i] = 0; if (v < 5) out[i] += 1; if (v >= 5) out[i] += 1; out[i] += v - v;"
        assert_array_equal(results(body, prelude, options=options), 1, declaration)

    def test_conversions_out_of_range(self):
        for value in ("-1e30f", "NAN", "1e20f * (i + 1)", "wide", "convert_int(wide)", "(char)wide"):
            self.assert_is_one_value(f"float wide = 3e10f; uint v = {value}")

    def test_constants_saturate(self):
        assert_array_equal(results("int best = FLT_MAX; out[i] = min(best, i);"), IDS)

    def test_variables_that_were_never_written(self):
        for declaration in (
            "int v",
            "int a[4]; int v = a[2]",
            "int a[99]; int v = a[i % 99]",
            "int a[99]; a[n] = 1; int b[99]; int v = b[3]; b[n] = a[i % 99]; out[i] = b[i % 99]",
            "struct { int x; bool y; } s; int v = s.y",
            "int4 w; w.x = i; int v = w.z",
            "int v = as_int4((int3)i).w",
            "int v = ((int4)i)[n + 9]",
            "int v = 7 / 0",
        ):
            self.assert_is_one_value(declaration)

    def test_a_function_without_a_result(self):
        self.assert_is_one_value("int v = f(i)", prelude="int f(int i) { if (i < 0) return 1; }")

    def test_infinity_under_relaxed_math(self):
        body = """float best = INFINITY; best += 1;
                  for (int j = 0; j < 3; ++j) best = fmin(best, i + j); out[i] = best;"""
        assert_array_equal(results(body, dtype=np.float32, options="-cl-fast-relaxed-math"), IDS)


class Components(unittest.TestCase):
    def test_neighbours_own_parts_of_one_vector(self):
        for store in (
            "v[i / 4][i % 4] = i;",
            "switch (i % 4) { case 0: v[i / 4].x = i; break; case 1: v[i / 4].s1 = i; break;"
            " case 2: v[i / 4].hi = (int2)(i, i + 1); }",
            "if (i % 4 == 0) v[i / 4].odd = (int2)(i + 1, i + 3);"
            " if (i % 4 == 1) v[i / 4].zx = (int2)(i + 1, i - 1);",
            "v[i / 4][i % 4] = 0; v[i / 4][i % 4] += i;",
        ):
            for pointer in ("global int4*", "volatile global int4*", "int4*"):
                body = f"{pointer} v = ({pointer})out; {store}"
                assert_array_equal(results(body, options="-cl-std=CL3.0"), IDS, body)

    def test_in_local_memory(self):
        body = """local short16 tile[4]; int at = get_local_id(0);
                  tile[at / 16][at % 16] = i; barrier(CLK_LOCAL_MEM_FENCE);
                      out[i] = tile[at / 16][15 - at % 16];"""
        assert_array_equal(results(body), IDS ^ 15)

    def test_three_components_leave_the_fourth(self):
        out = results("if (i % 4 == 0) ((global int3*)out)[i / 4] = 7;")
        assert_array_equal(out, np.where(IDS % 4 == 3, -1, 7))


class Alignment(unittest.TestCase):
    def test_arrays_are_aligned_as_asked(self):
        for space in ("local", "private"):
            for barrier in ("", "barrier(CLK_LOCAL_MEM_FENCE);"):
                body = f"""{space} char first[3];
                    {space} int a[64] __attribute__((aligned(1024))), b[64] __attribute__((aligned(4096)));
                    int at = i % 64; first[n] = 0; a[at] = i; b[at] = 2 * i; {barrier}
                    out[i] = (size_t)(a + n) % 1024 + (size_t)(b + n) % 4096
                             + b[at + n] - a[at + n] + first[0];"""
                assert_array_equal(results(body), IDS, body)

    def test_words_at_any_byte_of_a_private_array(self):
        body = """uchar bytes[40]; for (int j = 0; j < n; ++j) bytes[j] = i + j;
                  out[i] = *(int*)(bytes + i % 30) + *(short*)(bytes + 3);"""
        at = IDS + IDS % 30
        word = sum((at + j) % 256 << 8 * j for j in range(4))
        half = ((IDS + 3) % 256 + ((IDS + 4) % 256 << 8)).astype(np.int16)
        assert_array_equal(results(body, n=40), (word + half).astype(np.int32))


class FastMath(unittest.TestCase):
    def test_fences_keep_what_an_addition_lost(self):
        for keep in (
            "volatile float kept = sum; sum = kept;",
            "volatile float4 kept = sum; sum = kept.z;",
            "volatile union { float f; int i; } kept; kept.f = sum; sum = as_float(kept.i);",
            "volatile int kept = as_int(sum); sum = as_float(kept);",
            "volatile local float kept[64]; kept[i % 64] = sum; sum = kept[i % 64];",
            '__asm__("" : "+r"(sum));',
            '__asm__ volatile("" : "+m"(sum));',
        ):
            body = f"float big = n, sum = big + i; {keep} out[i] = sum - big;"
            out = results(body, dtype=np.float32, options="-cl-fast-relaxed-math", n=2**30)
            assert_array_equal(out, np.float32(2**30) + IDS.astype(np.float32) - np.float32(2**30), keep)


class Barriers(unittest.TestCase):
    def test_a_loop_with_more_rounds_for_some_items(self):
        body = """local int tile[100]; int at = get_local_id(0);
            for (int j = at; j < 100; j += 64) { tile[j] = j + n; barrier(CLK_LOCAL_MEM_FENCE); }
            barrier(CLK_LOCAL_MEM_FENCE);
            out[i] = tile[99 - at];"""
        assert_array_equal(results(body, n=3), 102 - IDS % 64)

    def test_such_a_loop_inside_another(self):
        body = """local int tile[100]; int at = get_local_id(0), sum = 0;
            for (int round = 0; round < n; ++round) {
              barrier(CLK_LOCAL_MEM_FENCE);
              if (round) sum += tile[99 - at];
              barrier(CLK_LOCAL_MEM_FENCE);
              for (int j = at; j < 100; j += 64) { tile[j] = j * round; barrier(CLK_LOCAL_MEM_FENCE); }
            }
            out[i] = sum;"""
        assert_array_equal(results(body, n=5), 6 * (99 - IDS % 64))

    def test_each_side_of_a_branch_has_its_own(self):
        body = """local int tile[64]; int at = get_local_id(0);
            if (at % 3) { tile[at] = i; barrier(CLK_LOCAL_MEM_FENCE); out[i] = tile[at ^ 1]; }
            else { tile[at] = -i; barrier(CLK_LOCAL_MEM_FENCE); out[i] = 1000 + tile[at ^ 1]; }"""
        other = np.where((IDS ^ 1) % 64 % 3, IDS ^ 1, -(IDS ^ 1))
        assert_array_equal(results(body), np.where(IDS % 64 % 3, other, 1000 + other))

    def test_items_that_skip_rounds_keep_their_counter(self):
        body = """int sum = 0;
            for (int j = 0; j < n; ++j) { if ((i + j) % 3) continue; barrier(CLK_LOCAL_MEM_FENCE); sum += j; }
            out[i] = sum;"""
        assert_array_equal(results(body, n=10), sum(j * ((IDS + j) % 3 == 0) for j in range(10)))
