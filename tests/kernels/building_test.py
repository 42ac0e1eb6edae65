"""What builds also launches, and what cannot launch is refused with its line."""

import unittest

import numpy as np
import pyopencl as cl
from launching import QUEUE, run
from numpy.testing import assert_allclose, assert_array_equal


def value_of(expression, prelude="", x=0.5, options=""):
    data = np.full(20, x, np.float32)
    source = f"""{prelude}
        kernel void k(global float* data) {{ float x = data[get_global_id(0)];
            data[get_global_id(0)] = {expression}; }}"""
    run(source, data.shape, None, data, options=options)
    return data


def log_of(source):
    try:
        cl.Program(QUEUE.context, source).build()
    except cl.RuntimeError as error:
        return str(error)
    return "it builds"


class Overloads(unittest.TestCase):
    def test_builtins_stay_visible(self):
        for expression, prelude, expected in (
            ("fabs(-x) + fabs(-2)", "OVERLOAD float fabs(int n) { return 10; }", 10.5),
            ("sqrt((Pair){x, 4}) + sqrt(x / 2)", "OVERLOAD float sqrt(Pair p) { return sqrt(p.b); }", 2.5),
            ("length((Pair){x, 4}) + length((float2)(3, 4))", "float length(Pair p) { return p.a; }", 5.5),
            ("dot(x, x)", "kernel void dot(global float* p) { *p = dot(p[1], p[2]); }", 0.25),
            ("min(x, 2.f) + min(3, 2) + min(7u, 9u)", "static OVERLOAD int min(int a, int b) { return 100; }"
             "static OVERLOAD float min(float a, float b) { return 20; }", 127),
        ):  # fmt: skip
            header = "#define OVERLOAD __attribute__((overloadable))\ntypedef struct { float a, b; } Pair;\n"
            assert_array_equal(value_of(expression, header + prelude), expected, prelude)

    def test_a_plain_function_of_numbers_replaces_them(self):
        assert_array_equal(
            value_of("clamp(x, 0, 1)", "static float clamp(float v, float a, float b) { return 9; }"), 9
        )


class Extensions(unittest.TestCase):
    def test_math_of_c(self):
        functions = dict(
            tanh=np.tanh, sinh=np.sinh, cosh=np.cosh, asin=np.arcsin, acos=np.arccos, atan=np.arctan
        )
        for name, function in functions.items():
            expression = (
                f"__builtin_{name}f(x) + __builtin_{name}(x) + __builtin_elementwise_{name}((float2)x).y"
            )
            assert_allclose(value_of(expression), 3 * function(0.5), 1e-6, err_msg=name)
        assert_allclose(value_of("__builtin_atan2f(x, 2)"), np.arctan2(0.5, 2), 1e-6)
        prelude = """float parts(float x) {
            float whole, rest = __builtin_modff(x, &whole); int power;
            return __builtin_frexpf(whole, &power) + 10 * power + 100 * rest; }"""
        assert_array_equal(value_of("parts(x + 6)", prelude, options="-cl-std=CL3.0"), 80.75)
        assert_array_equal(value_of("__builtin_lroundf(x) + 10 * __builtin_lrintf(x + 1)"), 21)

    def test_long_double_is_double(self):
        assert_array_equal(value_of("x * 1.5L / (x + 1.5L)"), 0.375)

    def test_integers_of_128_bits(self):
        factor, divisor = 6364136223846793005, 2**61 - 1
        data = np.random.default_rng(3).integers(0, 2**63, (40, 4), np.uint64)
        numbers = [int(each) for each in data[:, 0]]
        source = f"""kernel void k(global ulong4* data, ulong d) {{
            ulong x = data[get_global_id(0)].x; long long below = -(x * {factor}LL);
            data[get_global_id(0)] = (ulong4)(x * {factor}ULL % d, x * {factor}ULL / d >> 8,
                -(below % (long)d),
                                              (long long)((double)below / -0x1p70)); }}"""
        run(source, (40,), None, data, np.uint64(divisor))
        for x, row in zip(numbers, data.tolist()):
            quotient, remainder = divmod(x * factor, divisor)
            self.assertEqual(row, [remainder, quotient >> 8, remainder, int(float(x * factor) / 2**70)])

    def test_empty_assembly(self):
        prelude = """float hidden(float x, int n) {
            int unset; __asm__ volatile(" " ::: "memory");
                __asm__("" : "+r"(n), "=r"(unset), "+r"(x) : "r"(3));
            return x + n; }"""
        assert_array_equal(value_of("hidden(x, 2)", prelude), 2.5)

    def test_tail_recursion(self):
        prelude = """int gcd(int a, int b) { if (b == 0) return a; return gcd(b, a % b); }
                     int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }"""
        assert_array_equal(value_of("gcd(84, x * 72) + factorial(x * 10)", prelude), 132)

    def test_options_for_other_processors(self):
        for options in (
            "-x cl",
            "-s kernel.cl -profiling",
            "-gline-tables-only -spir-std=1.2 -triple spir64",
        ):
            assert_array_equal(value_of("x + 1", options=options), 1.5)
        with self.assertRaisesRegex(cl.Error, "INVALID_BUILD_OPTIONS"):
            value_of("x", options="-x spir")


class Refusals(unittest.TestCase):
    def test_what_has_no_code(self):
        for statement, reason in {
            "*x = (__bf16)*x;": "__bf16 is not supported",
            "__sync_fetch_and_add((global long long*)x, 1);": "atomics of more than 64 bits",
            "*x = (size_t)__builtin_frame_address(0);": "llvm.frameaddress",
            '__asm__("nop");': "inline assembly",
            "*x = fibonacci(*x);": "",
        }.items():
            prelude = "int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) - fibonacci(n - 2); }"
            log = log_of(f"{prelude}\nkernel void k(global float* x) {{\n{statement} }}")
            self.assertRegex(
                log, rf":3:\d+: error: .*{reason}" if reason else r":1:\d+: error: recursive call"
            )

    def test_too_many_instructions(self):
        def tree(depth, leaf):
            levels = "".join(f"float f{n + 1}(float x) {{ return f{n}(f{n}(x)); }} " for n in range(depth))
            kernel = f"kernel void k(global float* x) {{ *x = f{depth}(*x); }}"
            return f"float f0(float x) {{ return {leaf}; }} {levels}\n{kernel}"

        barrier = "(barrier(CLK_LOCAL_MEM_FENCE), x)"
        for source in (tree(70, barrier), tree(16, f"tgamma({barrier})")):
            self.assertRegex(log_of(source), ":2: error: kernel 'k' has more than 4 million instructions")
        for source in (tree(16, f"fabs({barrier})"), tree(70, "tgamma(x)")):
            self.assertEqual(log_of(source), "it builds")

    def test_too_much_private_memory(self):
        source = "\nkernel void k(global int* x) {{ int a[20 << 20]; a[x[0]] = 1; {} x[1] = a[x[2]]; }}"
        self.assertRegex(
            log_of(source.format("barrier(0);")), r":2: error: kernel 'k' needs \d+ bytes of private"
        )
        self.assertEqual(log_of(source.format("")), "it builds")


class PrivateMemory(unittest.TestCase):
    def test_every_reported_group_size_launches(self):
        for barrier in ("", "barrier(CLK_LOCAL_MEM_FENCE);"):
            source = f"""kernel void k(global int* x) {{
                int a[3 << 20], i = get_global_id(0); a[x[i] * 40009] = i;
                    {barrier} x[i] = a[i % 70 * 40009]; }}"""
            kernel = cl.Program(QUEUE.context, source).build().k
            largest = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, QUEUE.device)
            for items, group in (*((size, (size,)) for size in (1, 2, 3, 4, 5, 6, largest)), (8192, None)):
                data = np.arange(items, dtype=np.int32) % 70
                buffer = cl.Buffer(QUEUE.context, cl.mem_flags.USE_HOST_PTR, hostbuf=data)
                kernel(QUEUE, data.shape, group, buffer).wait()
                assert_array_equal(data, np.arange(items))


class Constants(unittest.TestCase):
    def test_kernels_share_an_address_that_they_can_see(self):
        for address in ("(ulong)(table + 1)", "number(table)", "(ulong)pointers[n]", "punned(table)"):
            program = cl.Program(
                QUEUE.context,
                f"""constant int table[4] = {{3, 5, 7, 9}};
                    constant int* constant pointers[] = {{table, table + 2}};
                ulong number(constant int* p) {{ constant int* next = p + 1; return (ulong)next; }}
                ulong punned(constant int* p) {{ union {{ constant int* p; ulong n; }} u = {{p}};
                    return u.n; }}
                kernel void give(global ulong* out, int n) {{ out[0] = {address}; }}
                kernel void take(global ulong* out, int n) {{
                    out[0] = out[0] == {address} ? table[n] + table[3] : 0; }}""",
            ).build()
            out = np.zeros(1, np.uint64)
            buffer = cl.Buffer(QUEUE.context, cl.mem_flags.USE_HOST_PTR, hostbuf=out)
            for kernel in (program.give, program.take):
                kernel(QUEUE, (1,), None, buffer, np.int32(1)).wait()
            self.assertEqual(out[0], 14, address)
