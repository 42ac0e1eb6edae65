"""Kernels of the kinds that the random ones do not reach."""

import ctypes
import mmap
import unittest

import numpy as np
import pyopencl as cl
from launching import QUEUE, run


def fenced(values, at_end):
    """A copy that touches an inaccessible page at one end."""
    pages = -(-values.nbytes // mmap.PAGESIZE)
    memory = np.frombuffer(mmap.mmap(-1, (pages + 2) * mmap.PAGESIZE), np.uint8)
    for page in (0, pages + 1):
        address = ctypes.c_void_p(memory.ctypes.data + page * mmap.PAGESIZE)
        assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
    start = (pages + 1) * mmap.PAGESIZE - values.nbytes if at_end else mmap.PAGESIZE
    copy = memory[start:][: values.nbytes].view(values.dtype)
    copy[:] = values
    return copy


class SubGroups(unittest.TestCase):
    def test_collectives_before_a_break_stay_in_their_iteration(self):
        keys = np.random.default_rng(1).integers(0, 9, 200, np.int32)
        add = "int n = peers(); if (sub_group_elect()) atomic_add(&counts[key], n);"
        for loop in (
            f"for (;;) {{ int top = sub_group_broadcast_first(key); if (key == top) {{ {add} break; }} }}",
            f"while (true) {{ if (key != sub_group_broadcast_first(key)) continue; {add} break; }}",
            f"for (int a = 0; a < 9; a += 3) for (int b = 0; b < 3; ++b) if (key == a + b) {{{add} return;}}",
        ):
            counts = np.zeros(9, np.int32)
            source = f"""int peers(void) {{ return sub_group_non_uniform_reduce_add(1); }}
                kernel void k(global int* keys, global int* counts) {{
                int key = keys[get_global_id(0)]; {loop} }}"""
            run(source, keys.shape, (40,), keys, counts)
            np.testing.assert_array_equal(counts, np.bincount(keys), loop)

    def test_a_barrier_orders_memory_between_lanes(self):
        source = """kernel void k(global float4* data) {
            local float4 tile[48]; volatile global float4* own = data + get_global_id(0);
            int i = get_local_id(0); tile[i] = *own;
            for (int round = 0; round < 3; ++round) {
              sub_group_barrier(CLK_LOCAL_MEM_FENCE); float4 other = tile[i ^ 1 << round];
              sub_group_barrier(CLK_LOCAL_MEM_FENCE); tile[i] += other;
            }
            *own = tile[i]; }"""
        data = np.arange(96 * 4, dtype=np.float32).reshape(-1, 4)
        expected = np.repeat(data.reshape(-1, 8, 4).sum(axis=1), 8, axis=0)
        run(source, (96,), (48,), data)
        np.testing.assert_array_equal(data, expected)

    def test_bytes_of_private_words_in_the_widest_sub_group(self):
        source = """__attribute__((intel_reqd_sub_group_size(64)))
            kernel void k(global uint* data, uint at) {
            uint i = get_global_id(0), words[8] = {0}, x = sub_group_shuffle_xor(data[i], 1);
            if (x % 3) ((uchar*)words)[at % 8 * 3] = x ^ 4;
            data[i] = words[x % 2]; }"""
        data = np.arange(128, dtype=np.uint32)
        x = data ^ 1
        run(source, (128,), (64,), data, np.uint32(2))
        np.testing.assert_array_equal(data, np.where((x % 3 != 0) & (x % 2 == 1), (x ^ 4) << 16, 0))

    def test_what_an_exchange_found_crosses_a_barrier(self):
        source = """kernel void k(global uint* out) {
            size_t i = get_global_id(0);
                uint old = atomic_cmpxchg(&out[i], 0, 7), n = sub_group_reduce_add(1u);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (i & 1) out[i + 64] = 1;
            out[i] += old + n; }"""
        out = np.arange(128, dtype=np.uint32)
        run(source, (64,), (64,), out)
        np.testing.assert_array_equal(out[:64], np.r_[23, 2 * np.arange(1, 64) + 16])

    def test_a_call_under_a_mask_of_one_lane(self):
        source = """__attribute__((noinline)) bool is_odd(uint x, bool asks) { return asks && x % 2; }
            __attribute__((intel_reqd_sub_group_size(1))) kernel void k(global uint* out) {
            uint i = get_global_id(0); if (out[i]) out[i] = is_odd(i, out[i] > 4) + sub_group_elect(); }"""
        out = np.arange(8, dtype=np.uint32)
        run(source, (8,), (8,), out)
        np.testing.assert_array_equal(out, [0, 1, 1, 1, 1, 2, 1, 2])

    def test_a_region_that_never_ends_compiles(self):
        source = """kernel void k(global uint* out, int never) {
            uint x = get_global_id(0); out[x] = 1;
            if (never) { barrier(0); for (;;) if (x != sub_group_broadcast_first(x)) continue; } }"""
        out = np.zeros(16, np.uint32)
        run(source, (16,), (16,), out, np.int32(0))
        np.testing.assert_array_equal(out, 1)

    def test_wide_vectors_with_debug_information(self):
        source = """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
            kernel void k(global long* in, global short4* out) {
            int i = get_global_id(0); long3 v = vload3(i, in);
            out[i * 2 + sub_group_reduce_min(i % 2)] = as_short4(convert_half4(v.s2222)); }"""
        values, out = np.arange(96, dtype=np.int64), np.zeros((32, 2, 4), np.float16)
        run(source, (32,), (16,), values, out, options="-g")
        np.testing.assert_array_equal(out[:, 0].T, [values[2::3]] * 4)


class Memory(unittest.TestCase):
    def test_no_access_leaves_the_buffer(self):
        for count in (256, 203):
            i = np.arange(count)
            indices = {
                "i": i,
                "i * 3": i * 3,
                "n - 1 - i": count - 1 - i,
                "i * 40 + 1": i * 40 + 1,
                "min(i + 5, n - 1)": np.minimum(i + 5, count - 1),
                "i ? i - 1 : 0": np.maximum(i - 1, 0),
            }
            for (text, index), (name, dtype), at_end in (
                (a, b, c)
                for a in indices.items()
                for b in (("uchar", np.uint8), ("uint", np.uint32))
                for c in (False, True)
            ):
                with self.subTest(index=text, type=name, count=count, at_end=at_end):
                    data = fenced(np.arange(index.max() + 1).astype(dtype), at_end)
                    out = fenced(np.zeros(2 * count - 1, dtype), at_end)
                    run(
                        f"""kernel void k(global const {name}* in, global {name}* out, uint n) {{
                              uint i = get_global_id(0);
                              if (i < n) out[2 * i] = in[{text}];
                            }}""",
                        (256,),
                        None,
                        data,
                        out,
                        np.uint32(count),
                    )
                    np.testing.assert_array_equal(out[::2], data[index])
                    self.assertFalse(out[1::2].any())

    def test_a_narrow_store_from_one_lane_leaves_its_neighbour(self):
        source = """kernel void k(global ushort* out, global uint* in) {
            int i = get_global_id(0); out[i] = in[i] * sub_group_reduce_add(in[i]) >> 3; }"""
        out = np.full(2, 9, np.uint16)
        run(source, (1,), (1,), out, np.uint32([1000]))
        np.testing.assert_array_equal(out, [125_000 % 2**16, 9])

    def test_one_buffer_as_two_arguments(self):
        kernel = (
            cl.Program(
                QUEUE.context,
                """
            kernel void k(global int* sum, global const int* term, int n) {
              int i = get_global_id(0);
              for (int k = 0; k < n; k++) sum[i] += term[i];
            }""",
            )
            .build()
            .k
        )
        data = np.arange(300, dtype=np.int32)
        first, second = (cl.Buffer(QUEUE.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data) for _ in range(2))
        result = np.empty_like(data)
        for term, factor in ((second, 4), (first, 32)):
            kernel(QUEUE, data.shape, None, first, term, np.int32(3))
            cl.enqueue_copy(QUEUE, result, first)
            np.testing.assert_array_equal(result, data * factor)

    def test_index_that_wraps_in_a_buffer_beyond_4_gib(self):
        if QUEUE.device.max_mem_alloc_size < 2**32:
            self.skipTest("the device has too little memory")
        data = np.frombuffer(mmap.mmap(-1, 2**32, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS), np.uint8)
        run(
            "kernel void k(global uchar* data, uint start) { data[start + (uint)get_global_id(0)] = 1; }",
            (256,),
            None,
            data,
            np.uint32(2**32 - 7),
        )
        self.assertEqual((data[-8:].sum(), data[:256].sum()), (7, 249))


class Control(unittest.TestCase):
    def test_spin_lock(self):
        state = np.zeros(2, np.int32)
        run(
            """kernel void k(volatile global int* state) {
                 while (atomic_cmpxchg(state, 0, 1) != 0) {}
                 state[1] += 2;
                 atomic_xchg(state, 0);
               }""",
            (512,),
            (64,),
            state,
        )
        self.assertEqual(list(state), [0, 1024])

    def test_loop_with_two_entries(self):
        data = np.arange(100, dtype=np.int32)
        run(
            """kernel void k(global int* data) {
                 int v = data[get_global_id(0)];
                 if (v & 1) goto second;
                 first: v += 7;
                 second: v += 10;
                 if (v < 60) goto first;
                 data[get_global_id(0)] = v;
               }""",
            data.shape,
            None,
            data,
        )
        start = np.arange(100) + np.where(np.arange(100) & 1, 10, 17)
        np.testing.assert_array_equal(data, start + 17 * np.maximum(0, -((start - 60) // 17)))

    def test_each_side_of_a_branch_asks_for_another_dimension(self):
        source = """kernel void k(global uint* out) {
            uint at = get_group_id(1) * 32 + get_local_id(0), v;
            if (out[at] % 2) { out[at + 64] = 1; v = get_global_id(0); } else { atomic_inc(out + 128);
                v = get_global_id(1); }
            out[at] = v; }"""
        out = np.arange(129, dtype=np.uint32)
        run(source, (32, 2), (32, 1), out)
        at = np.arange(64)
        np.testing.assert_array_equal(out[:64], np.where(at % 2, at % 32, at // 32))

    def test_rare_path_of_a_builtin_in_one_lane(self):
        angles = np.linspace(0, 6, 1024, dtype=np.float32)
        angles[333] = 1e30
        sines = angles.copy()
        run(
            "kernel void k(global float* x) { x[get_global_id(0)] = sin(x[get_global_id(0)]); }",
            sines.shape,
            None,
            sines,
        )
        np.testing.assert_allclose(sines, np.sin(angles.astype(np.float64)), rtol=5e-7, atol=1e-7)

    def test_vector_comparisons_cross_a_barrier(self):
        source = """kernel void k(global float16* data, global int* flags) {
                      int i = get_global_id(0);
                      float16 a = data[i], b = data[i + 48];
                      int16 less = a < b, small = a < 0.25f;
                      if (flags[i]) return;
                      barrier(CLK_GLOBAL_MEM_FENCE);
                      data[i] = less ? a : 2 * b;
                      data[i + 48] = small ? b : 3 * a;
                    }"""
        data = np.random.default_rng(2).random((2, 48, 16), np.float32)
        a, b = data.copy()
        run(source, (48,), (48,), data, np.zeros(48, np.int32))
        np.testing.assert_array_equal(data, [np.where(a < b, a, 2 * b), np.where(a < 0.25, b, 3 * a)])

    def test_a_long_region_in_a_loop_with_a_barrier(self):
        steps = "x = x * x + (x >> 3);" * 1500
        source = f"""kernel void k(global uint* rounds, global uint* mixed, int n) {{
            uint x = get_global_id(0);
            for (int round = 0; round < n; ++round) {{ ++rounds[get_global_id(0)]; {steps} barrier(0); }}
            mixed[get_global_id(0)] = x; }}"""
        rounds = np.zeros(256, np.uint32)
        run(source, (256,), (256,), rounds, np.zeros(256, np.uint32), np.int32(20))
        np.testing.assert_array_equal(rounds, 20)

    def test_a_pointer_comes_back_in_a_callee(self):
        source = """__attribute__((noinline)) void put(global int* far, long at) { far[at] = 7; }
            kernel void k(global int* out, long base) { put(out - base, base + get_global_id(0)); }"""
        out = np.zeros(64, np.int32)
        run(source, out.shape, None, out, np.int64(2**33))
        np.testing.assert_array_equal(out, 7)

    def test_local_variable_at_a_constant_address(self):
        out = np.zeros(4 * 40, np.int32)
        run(
            """kernel void k(global int* out) {
                 local int cell[40];
                 cell[get_local_id(0)] = get_global_id(0);
                 barrier(CLK_LOCAL_MEM_FENCE);
                 out[get_global_id(0)] = cell[39];
               }""",
            out.shape,
            (40,),
            out,
        )
        np.testing.assert_array_equal(out, np.arange(out.size) // 40 * 40 + 39)


class Atomics(unittest.TestCase):
    def test_idle_lanes_add_nothing_to_a_combined_atomic(self):
        operations = dict(add=np.add, sub=np.subtract, min=np.minimum, max=np.maximum, xor=np.bitwise_xor)
        operations |= {"and": np.bitwise_and, "or": np.bitwise_or}
        for name, dtype in dict(int=np.int32, uint=np.uint32, long=np.int64, ulong=np.uint64).items():
            calls = "".join(f"atom_{each}(totals + {at}, terms[i]);" for at, each in enumerate(operations))
            source = f"""kernel void k(global {name}* terms, global {name}* totals) {{
                int i = get_global_id(0); if (i % 3) {{ {calls} }} }}"""
            for first in (-1000, 1000):
                terms = np.arange(first, first + 50).astype(dtype)
                totals = np.full(len(operations), terms[20])
                active = np.r_[terms[20], terms[np.arange(50) % 3 != 0]]
                run(source, terms.shape, None, terms, totals)
                self.assertEqual(
                    list(totals), [each.reduce(active, dtype=dtype) for each in operations.values()]
                )

    def test_histogram_with_and_without_a_copy_for_each_thread(self):
        for items, bins in ((200_000, 20_000), (37, 100), (50_000, 3)):
            keys = np.random.default_rng(bins).integers(0, bins, items, np.int32)
            counts = np.full(bins + 1, 5, np.int32)
            source = """kernel void k(global const int* keys, global int* counts) {
                          int key = keys[get_global_id(0)];
                          atomic_add(&counts[key + 1], -2);
                          if (key & 1) atomic_inc(counts);
                        }"""
            run(source, keys.shape, None, keys, counts)
            np.testing.assert_array_equal(counts[1:], 5 - 2 * np.bincount(keys, minlength=bins))
            self.assertEqual(counts[0], 5 + (keys & 1).sum())

    def test_kernel_that_reads_its_own_additions(self):
        counts, seen = np.zeros(1000, np.int32), np.zeros(1000, np.int32)
        source = """kernel void k(global int* counts, global int* seen) {
                      int i = get_global_id(0);
                      atomic_add(&counts[i], i);
                      seen[i] = counts[i];
                    }"""
        run(source, counts.shape, None, counts, seen)
        np.testing.assert_array_equal(seen, np.arange(1000))

    def test_float_addition_by_exchange(self):
        for bins in (1, 7):
            sums = np.zeros(bins, np.float32)
            source = """kernel void k(volatile global float* sums) {
                          volatile global float* sum = sums + get_global_id(0) % BINS;
                          float old;
                          do old = *sum;
                          while (atomic_cmpxchg((volatile global int*)sum, as_int(old), as_int(old + 1))
                                 != as_int(old));
                        }"""
            run(source, (7 * 512,), None, sums, options=f"-DBINS={bins}")
            np.testing.assert_array_equal(sums, np.full(bins, 7 * 512 / bins))
