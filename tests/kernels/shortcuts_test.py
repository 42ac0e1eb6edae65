"""What the compiler leaves out, reorders or does in another way, at the edges of where it may."""

import itertools
import unittest

import numpy as np
import pyopencl as cl
from cases_test import fenced
from launching import run

RANDOM = np.random.default_rng(5)


class Bits(unittest.TestCase):
    def test_a_choice_of_bits_by_a_constant_under_a_condition(self):
        for name, kind in (("uint", np.uint32), ("ulong", np.uint64)):
            x, y = RANDOM.integers(0, np.iinfo(kind).max, (2, 12), kind)
            x[::2] |= kind(4)
            low = kind(0x3FFFFFF)
            for a, b in ("xy", "yx"):
                source = f"""kernel __attribute__((reqd_work_group_size(12, 1, 1)))
                    void k(global {name}* out, global {name}* xs, global {name}* ys) {{
                    size_t i = get_global_id(0); {name} x = xs[i], y = ys[i]; barrier(CLK_GLOBAL_MEM_FENCE);
                    if (x & 4) {{ y *= xs[i % 8]; x = bitselect({a}, {b}, ({name}){low}); }}
                    out[i] = x; }}"""
                out = np.zeros_like(x)
                run(source, (12,), (12,), out, x, y)
                values = {"x": x, "y": y * x[np.arange(12) % 8]}
                want = np.where(x & kind(4), values[a] & ~low | values[b] & low, x)
                self.assertEqual(out.tolist(), want.tolist(), (name, a, b))


class Division(unittest.TestCase):
    def test_longs_by_constants(self):
        divisors = (3, 7, 14, 1000, 2**31 - 1, 10**9 + 7, 2**32 + 1, 2**62 + 2, 2**63 - 1)
        for name, kind in (("long", np.int64), ("ulong", np.uint64)):
            low, top = int(np.iinfo(kind).min), int(np.iinfo(kind).max)
            drawn = [low, top, 0, *RANDOM.integers(low, top, 40, kind).tolist()]
            numbers = [min(max(each // d * d + off, low), top)
                       for each in drawn for d in divisors for off in (-1, 0, 1)]
            results = " ".join(f"*out++ = a / {d}L; *out++ = a % {d}L;" for d in divisors)
            source = f"""kernel void k(global {name}* out, global {name}* x) {{
                {name} a = x[get_global_id(0)]; out += get_global_id(0) * {2 * len(divisors)}; {results} }}"""
            out = np.zeros((len(numbers), len(divisors), 2), kind)
            run(source, (len(numbers),), None, out, np.array(numbers, kind))
            want = [[[part * (-1 if each < 0 else 1) for part in divmod(abs(each), d)] for d in divisors]
                    for each in numbers]
            self.assertEqual(out.tolist(), want, name)

    def test_a_shared_divisor_at_its_multiples(self):
        for name, kind in (("int", np.int32), ("uint", np.uint32), ("long", np.int64), ("ulong", np.uint64)):
            top = int(np.iinfo(kind).max)
            source = f"""kernel void k(global {name}* x, global {name}* rest, {name} d) {{
                size_t i = get_global_id(0); rest[i] = x[i] % d; x[i] /= d; }}"""
            for divisor in (1, 3, 49, 641, 65537, 2**31 - 1, top, -7):
                if divisor < np.iinfo(kind).min:
                    continue
                limits = np.repeat([min(top, 2**31 - 1), top], 256)
                size = abs(divisor)
                multiples = [int(RANDOM.random() * (int(each) // size)) * size for each in limits]
                numbers = [min(max(each + off, 0), top) for each in multiples for off in (-1, 0, 1)] + [top]
                numbers += [-each for each in numbers if np.iinfo(kind).min < 0]
                want = [abs(each) // size * (1 if (each < 0) == (divisor < 0) else -1) for each in numbers]
                x, rest = np.array(numbers, kind), np.zeros(len(numbers), kind)
                run(source, x.shape, None, x, rest, kind(divisor))
                self.assertEqual(x.tolist(), want, (name, divisor))
                self.assertEqual(rest.tolist(), [n - q * divisor for n, q in zip(numbers, want)])


class Guards(unittest.TestCase):
    def test_an_id_with_an_offset_that_wraps(self):
        top = 2**31
        cases = ((0, 37), (-5, 20), (top - 100, top - 50), (top - 100, 9 - top), (7, -1), (-90, -80))
        for test, kind, id_of in itertools.product(("<", "<=", "=="), ("int", "uint"), ("global", "local")):
            source = f"""kernel void k(global int* out, uint offset, {kind} bound) {{
                if (({kind})((uint)get_{id_of}_id(0) + offset) {test} bound) out[get_global_id(0)] = 1; }}"""
            for offset, bound in cases:
                out = np.zeros(512, np.int32)
                run(source, out.shape, (256,), out, np.int32(offset), np.int32(bound))
                ids = np.arange(512) % (256 if id_of == "local" else 512)
                moved, limit = (np.array(each).astype(kind + "32") for each in (ids + offset, bound))
                want = {"<": moved < limit, "<=": moved <= limit, "==": moved == limit}[test]
                np.testing.assert_array_equal(out, want, f"{source} {offset} {bound}")

    def test_items_past_a_guard_keep_their_values_across_a_barrier(self):
        source = """kernel void k(global int* x, int n) {
            local int shared[256]; int i = get_local_id(0), own = x[i];
            for (int round = 0; round < n; ++round) {
              own += round;
              if (i < 3) shared[i] = own;
              barrier(CLK_LOCAL_MEM_FENCE); own += shared[2]; barrier(CLK_LOCAL_MEM_FENCE);
            }
            x[i] = own; }"""
        x = np.arange(256, dtype=np.int32)
        want = x.copy()
        for step in range(4):
            want += step
            want += want[2]
        run(source, x.shape, x.shape, x, np.int32(4))
        np.testing.assert_array_equal(x, want)


class Records(unittest.TestCase):
    def test_fields_at_the_end_of_a_page(self):
        kinds = (("uchar", np.uint8), ("ushort", np.uint16), ("uint", np.uint32), ("ulong", np.uint64))
        shapes = ((2, (0,)), (4, (0, 1, 2)), (4, (0, 1, 2, 3)), (7, (0, 1, 2, 3, 4)), (9, (1, 8)), (16, (3,)))
        for (name, kind), (stride, fields) in itertools.product(kinds, shapes):
            body = "".join(f"x[i * {stride} + {each}] += w + {each};" for each in fields)
            source = f"""kernel void k(global {name}* x, global int* ws) {{
                int i = get_global_id(0), w = ws[i]; {body} }}"""
            values = RANDOM.integers(0, 200, 127 * stride + fields[-1] + 1).astype(kind)
            x, ws = fenced(values, at_end=True), RANDOM.integers(0, 9, 128, np.int32)
            run(source, ws.shape, None, x, ws)
            for each in fields:
                values[each::stride] += (ws + each).astype(kind)
            np.testing.assert_array_equal(x, values, source)

    def test_some_items_update_fields_in_local_memory(self):
        types = (("uchar", np.uint8), ("int", np.int32))
        for (name, kind), stride in itertools.product(types, (1, 4, 5, 17, -3)):
            first = 0 if stride > 0 else 63 * -stride
            body = "".join(f"t[{first} + i * {stride} + {each}] += 3;" for each in range(min(abs(stride), 3)))
            source = f"""kernel void k(global {name}* x, global int* on) {{
                local {name} t[{64 * abs(stride)}]; int i = get_local_id(0);
                for (int j = i; j < {64 * abs(stride)}; j += 64) t[j] = x[j];
                barrier(CLK_LOCAL_MEM_FENCE); if (on[i]) {{ {body} }} barrier(CLK_LOCAL_MEM_FENCE);
                for (int j = i; j < {64 * abs(stride)}; j += 64) x[j] = t[j]; }}"""
            x = RANDOM.integers(0, 200, (64, abs(stride))).astype(kind)
            on = RANDOM.integers(0, 2, 64, np.int32)
            want = x.copy()
            want[:, :3] += (3 * on[:: np.sign(stride), None]).astype(kind)
            run(source, (64,), (64,), x, on)
            np.testing.assert_array_equal(x, want, source)

    def test_idle_lanes_of_a_gather_from_a_null_buffer(self):
        source = """kernel void k(global int* out, global const int* at, global const int* table) {
            int i = get_global_id(0);
            if (at[i] >= 0) out[i] = table ? table[at[i]] : 0; else out[i] = -1; }"""
        at = np.where(np.arange(200) % 50 == 0, 0, -(2**28)).astype(np.int32)
        for table in (fenced(np.array([9], np.int32), at_end=True), None):
            out = np.zeros_like(at)
            run(source, at.shape, None, out, at, table)
            np.testing.assert_array_equal(out, np.where(at < 0, -1, 0 if table is None else 9))


class OwnLoops(unittest.TestCase):
    def test_sums_keep_their_order(self):
        source = """#pragma OPENCL FP_CONTRACT OFF
            kernel __attribute__((reqd_work_group_size(1, 1, 1)))
            void k(global float* sums, global float4* atoms, int n) {
            local int barred; barred = n / 2; barrier(CLK_LOCAL_MEM_FENCE);
            float energy = 1, force = 0; int near = 0;
            for (int j = 0; j < n; ++j) {
              float r = atoms[j].x * atoms[j].x + atoms[j].y;
              if (r < 0.8f && j != barred) {
                float t = 1 / (r + 1), f = ((((t + 2) * t - 3) * t + 5) * t - 7) * t / (t + 4);
                energy += f; force -= t; atoms[j].w += f; ++near;
              }
            }
            sums[0] = energy; sums[1] = force; sums[2] = near; }"""
        for n in (1, 7, 8, 9, 16, 64, 1003):
            atoms, sums = RANDOM.random((n, 4), np.float32), np.zeros(3, np.float32)
            r = atoms[:, 0] * atoms[:, 0] + atoms[:, 1]
            near = (r < np.float32(0.8)) & (np.arange(n) != n // 2)
            t = 1 / (r + 1)
            f = ((((t + 2) * t - 3) * t + 5) * t - 7) * t / (t + 4)
            want = np.where(near, atoms[:, 3] + f, atoms[:, 3])
            atoms = fenced(atoms.ravel(), at_end=True)
            run(source, (1,), (1,), sums, atoms, np.int32(n))
            totals = [np.r_[np.float32(a), b[near]].cumsum(dtype=np.float32)[-1]
                      for a, b in ((1, f), (0, -t))]
            self.assertEqual(sums.tolist(), [*totals, near.sum()])
            np.testing.assert_array_equal(atoms[3::4], want)

    def test_a_round_reads_what_an_earlier_one_wrote(self):
        places = {"j + 1": lambda j: j + 1, "j + 7": lambda j: j + 7, "2 * j": lambda j: 2 * j,
                  "5": lambda j: 5}
        for written, place in places.items():
            source = f"""kernel void k(global uint* x, int n) {{
                for (int j = 0; j < n; ++j) {{
                    uint v = x[j]; if (v & 3) x[{written}] = (v * v >> 3) * v + 1; }} }}"""
            x = RANDOM.integers(0, 1000, 200, np.uint32)
            want = x.tolist()
            for j in range(90):
                if (v := want[j]) & 3:
                    want[place(j)] = ((v * v % 2**32 >> 3) * v + 1) % 2**32
            run(source, (1,), (1,), x, np.int32(90))
            self.assertEqual(x.tolist(), want, written)

    def test_rows_of_uneven_lengths(self):
        """Rounds of the outer loop may run side by side only where no row sees another's result."""
        source = """kernel void k(global uint* y, global uint* x, global int* starts, int n) {
            for (int j = 0; j < n; ++j) {
              uint sum = j;
              for (int k = starts[j]; k < starts[j + 1]; ++k) { sum = (sum * sum >> 3) * sum + %s; %s }
              y[%s] = sum; } }"""
        starts = np.r_[0, RANDOM.integers(0, 9, 77).cumsum()].astype(np.int32)
        x = RANDOM.integers(0, 99, starts[-1], np.uint32)
        for term, stores_inside, place in (
            ("x[k]", False, "j"), ("x[k]", False, "j >> 2"), ("y[j]", False, "j"),
            ("y[k >> 3]", False, "j"), ("x[k]", True, "j"), ("y[j]", False, "j + 1"),
        ):
            y = RANDOM.integers(0, 99, 700, np.uint32)
            want = y.tolist()
            for j in range(77):
                total = j
                for k in range(starts[j], starts[j + 1]):
                    value = int(eval(term, {"x": x, "y": want, "j": j, "k": k}))
                    total = ((total * total % 2**32 >> 3) * total + value) % 2**32
                    if stores_inside:
                        want[100 + j + k - starts[j]] = total
                want[eval(place, {"j": j})] = total
            inside = "y[100 + j + k - starts[j]] = sum;" if stores_inside else ""
            run(source % (term, inside, place), (1,), None, y, x, starts, np.int32(77))
            self.assertEqual(y.tolist(), want, (term, stores_inside, place))


class HugeBuffers(unittest.TestCase):
    def test_results_past_the_caches_at_any_alignment(self):
        count = 1 << 23
        source = """kernel void k(global uint4* out, uint add) {
            out[get_global_id(0)] = (uint4)(get_global_id(0), add, 2, 3); }"""
        memory = np.zeros(4 * count + 32, np.uint32)
        aligned = -memory.ctypes.data % 64 // 4
        for start in (aligned, aligned + 4):
            out = memory[start:][: 4 * count].reshape(-1, 4)
            run(source, (count,), None, out, np.uint32(start + 1))
            self.assertTrue((out[:, 0] == np.arange(count)).all() and (out[:, 1:] == [start + 1, 2, 3]).all())


class Patterns(unittest.TestCase):
    def test_shared_and_swapped_neighbours_at_any_start(self):
        ids = np.arange(301)
        indices = ("i // 2", "(i + 1) // 2", "i ^ 3", "i & ~1", "i % 4", "i // 4 * 3 + i % 2", "400 - i // 2")
        for (name, kind), index in itertools.product((("uchar", np.uint8), ("float", np.float32)), indices):
            source = f"""kernel void k(global {name}* out, global {name}* x, int start) {{
                int i = get_global_id(0) + start, at = {index.replace("//", "/")};
                out[get_global_id(0)] = x[at] + x[at + 1] / 2; }}"""
            for start, at_end in itertools.product((0, 1), (False, True)):
                at = eval(index, {"i": ids + start})
                x = fenced(RANDOM.integers(0, 80, at.max() + 2).astype(kind) * kind(2), at_end)
                out = np.zeros(len(ids), kind)
                run(source, ids.shape, None, out, x, np.int32(start))
                self.assertEqual(out.tolist(), (x[at] + x[at + 1] // 2).tolist(), (name, index, start))

    def test_bytes_under_a_mask_beside_an_inaccessible_page(self):
        source = """kernel void k(global uchar* out, global uchar* x, global uchar* at_hand) {
            int i = get_global_id(0); if (at_hand[i]) out[i] = x[i - 45]; }"""
        for at_end in (False, True):
            x = fenced(RANDOM.integers(1, 255, 4200, dtype=np.uint8), at_end)
            at_hand = np.pad(np.arange(len(x)) % 7 != 3, 45).astype(np.uint8)
            out = np.zeros(len(at_hand), np.uint8)
            run(source, out.shape, None, out, x, at_hand)
            self.assertEqual(out.tolist(), (np.pad(x, 45) * at_hand).tolist())


class RetriedSums(unittest.TestCase):
    def test_each_addition_sees_another_total(self):
        source = """float add(volatile global float* total, float term) {
                uint found = as_uint(*total), guess;
                do {
                    guess = found;
                    found = atomic_cmpxchg((global uint*)total, guess, as_uint(as_float(guess) + term));
                } while (guess != found);
                return as_float(found);
            }
            kernel void k(global float* seen, global float* totals) {
                seen[get_global_id(0)] = add(totals + get_global_id(0) % 3, 1);
                add(totals + 3, 2); }"""
        seen, totals = np.zeros((20000, 3), np.float32), np.zeros(4, np.float32)
        run(source, (seen.size,), None, seen, totals)
        self.assertEqual(totals.tolist(), [20000, 20000, 20000, 120000])
        self.assertTrue((np.sort(seen, axis=0).T == np.arange(20000)).all())


class Conversions(unittest.TestCase):
    def test_longs_become_the_nearest_double(self):
        edges = [sign * (2**power + off) for sign in (1, -1) for power in range(63) for off in (-1, 0, 1)]
        ties = [2**62 + 512 * odd + off for odd in (1, 3) for off in (-1, 0, 1)]
        x = np.array(edges + ties + [2**63 - 1, -(2**63), *RANDOM.integers(-(2**63), 2**63, 256)], np.int64)
        out = np.zeros((len(x), 2))
        source = """kernel void k(global double2* out, global long* x) {
            size_t i = get_global_id(0); out[i].x = x[i]; out[i].y = (ulong)x[i] >> 1; }"""
        run(source, x.shape, None, out, x)
        want = np.array([[float(each), float(each % 2**64 >> 1)] for each in x.tolist()])
        self.assertEqual(out.tobytes(), want.tobytes())


class IdleAtomics(unittest.TestCase):
    def test_one_item_is_first_to_set_each_bit_and_each_maximum(self):
        keys = RANDOM.integers(0, 2048, 1 << 18, dtype=np.int32)
        bits, tops, firsts = np.zeros(64, np.uint32), np.full(64, -1, np.int32), np.zeros(len(keys), np.int32)
        source = """kernel void k(global uint* bits, global int* tops, global int* firsts, global int* keys) {
            int key = keys[get_global_id(0)]; uint bit = 1u << key % 32;
            firsts[get_global_id(0)] = !(atomic_or(bits + key / 32, bit) & bit)
                + 2 * (atomic_max(tops + key % 64, key) < key && key >= 2048 - 64); }"""
        run(source, keys.shape, None, bits, tops, firsts, keys)
        self.assertEqual(sorted(keys[firsts & 1 != 0]), list(range(2048)))
        self.assertEqual(sorted(keys[firsts & 2 != 0]), list(range(2048 - 64, 2048)))
        self.assertEqual(tops.tolist(), list(range(2048 - 64, 2048)))


class Ranges(unittest.TestCase):
    def test_thin_and_wide_ranges_in_turn(self):
        source = """kernel void k(global int* out) {
            size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
            out[(z * get_global_size(1) + y) * get_global_size(0) + x] += x + 100 * y + 100000 * z; }"""
        for size in ((3, 67, 1), (40, 5, 2), (1, 2, 131), (4, 64, 3), (5, 64, 1)):
            out = np.ones(size[::-1], np.int32)
            run(source, size, None, out)
            z, y, x = np.indices(out.shape)
            self.assertTrue((out == 1 + x + 100 * y + 100000 * z).all(), size)

    def test_indices_from_group_and_local_ids(self):
        """The first five give the position, and so may run without groups. The others only look alike."""
        for number in (
            "g * size + l", "(g << 3) + n + l", "g * 8 * n + l * n", "(int)(g * 8) + (long)l",
            "7 * groups - l - 8 * g", "g * 4 + l", "g * 8 + (uchar)(l * 40)", "g * 8 * n + l",
            "(g * 8 | l) + (l == 0)", "g * 8 + l * l", "((int)(g << 28) + (long)(l << 25)) >> 25",
            "g * 8 + (uchar)l + (char)(g * 8) - 8 * g",
        ):
            source = """kernel void k(global long* out, int n) {
                int g = %s, l = %s, size = %s, groups = %s;
                out += get_group_id(1) * get_global_size(0) + get_global_id(0) - 5;
                *out = %s; }"""
            x = "(int)(get_global_id(0) - 5)"
            results = []
            for ids in (("get_group_id(0)", "get_local_id(0)", "get_local_size(0)", "get_num_groups(0)"),
                        (f"{x} / 8", f"{x} % 8", 8, 45)):
                out = np.zeros((3, 360), np.int64)
                run(source % (*ids, number), (360, 3), (8, 1), out, np.int32(11), offset=(5, 0))
                results.append(out.tolist())
            self.assertEqual(*results, number)

    def test_few_and_many_items_in_turn(self):
        source = """kernel void k(global float2* x, uint n) {
            uint share = (n + get_global_size(0) - 1) / get_global_size(0), i = get_global_id(0) * share;
            for (uint end = min(n, i + share); i < end; ++i) x[i] = (float2)(sqrt(x[i].y), x[i].x); }"""
        for items in (2, 500, 1, 3, 7):
            given = RANDOM.integers(0, 99, (1001, 2)).astype(np.float32) ** 2
            x = given.copy()
            run(source, (items,), None, x, np.uint32(1001))
            self.assertEqual(x.tolist(), np.stack([np.sqrt(given[:, 1]), given[:, 0]], 1).tolist(), items)

    def test_barriers_under_the_id_of_a_dimension_in_which_groups_are_flat(self):
        source = """kernel void k(global int* out, local int* ids, int rows) {
            size_t x = get_local_id(0), y = get_global_id(1);
            if (y >= rows) return;
            ids[x] = get_global_id(0) + 100 * y;
            barrier(CLK_LOCAL_MEM_FENCE);
            out[y * get_global_size(0) + get_global_id(0)] = ids[get_local_size(0) - 1 - x]; }"""
        for width in (24, 1):
            out = np.full((5, 48), -1, np.int32)
            run(source, (48, 5), (width, 1), out, cl.LocalMemory(4 * width), np.int32(4))
            want = (np.arange(48).reshape(-1, width)[:, ::-1].ravel() + 100 * np.arange(5)[:, None])
            want[4] = -1
            self.assertEqual(out.tolist(), want.tolist(), width)


class Sums(unittest.TestCase):
    def test_long_additions_from_groups_with_barriers(self):
        source = """kernel void k(global long* sums, global int* counts, global const int* keys, int n) {
            local int base; if (get_local_id(0) == 0) base = get_group_id(0) % 3;
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int j = 0; j < n; ++j) {
              int key = keys[get_global_id(0) + j];
              atom_add(sums + key + base, (long)key << 30); atomic_sub(counts, key); } }"""
        keys = RANDOM.integers(0, 500, 2**14 + 40, np.int32)
        sums, counts = np.full(502, 7, np.int64), np.zeros(1, np.int32)
        run(source, (2**14,), (64,), sums, counts, keys, np.int32(40))
        seen = np.lib.stride_tricks.sliding_window_view(keys, 40)[: 2**14].astype(np.int64)
        want = np.full(502, 7, np.int64)
        np.add.at(want, seen + (np.arange(2**14) // 64 % 3)[:, None], seen << 30)
        np.testing.assert_array_equal(sums, want)
        self.assertEqual(counts[0], -seen.sum())
