"""Cross-compiled kernels under QEMU."""

from fractions import Fraction

import numpy as np
import random_on_arm
from emulated import Local, SystemTest

COUNT = 203


def evaluate(system, type_name, x, y, expressions):
    """Each expression of x and y, as a row."""
    body = "".join(f"out[{row * COUNT} + i] = {text};\n" for row, text in enumerate(expressions))
    binary = system.compile(f"""typedef {type_name} T;
        kernel void k(global T* xs, global T* ys, global T* out) {{
          int i = get_global_id(0);
          T x = xs[i], y = ys[i];
          {body}
        }}""")
    out = np.zeros((len(expressions), COUNT), x.dtype)
    system.launch(binary, [COUNT], None, x, y, out)
    return zip(expressions, out)


def nearest(exact, dtype):
    """Rounds a fraction once, to nearest and even."""
    guess = dtype(float(exact))
    around = [np.nextafter(guess, dtype(-np.inf)), guess, np.nextafter(guess, dtype(np.inf))]
    return min(around, key=lambda x: (abs(Fraction(float(x)) - exact), x.tobytes()[0] & 1))


class Kernels(SystemTest):
    def setUp(self):
        self.random = np.random.default_rng(0)

    def test_random_kernels(self):
        self.assertEqual(list(random_on_arm.failures(self.system, range(1000, 1008))), [])

    def test_math_is_within_its_limits(self):
        for name, dtype in ("float", np.float32), ("double", np.float64):
            given = self.random.uniform(0.1, 9, (2, COUNT)).astype(dtype)
            x, y = given.astype(np.longdouble)
            cases = {
                "x / y": (x / y, 2.5), "sqrt(x)": (np.sqrt(x), 3), "exp(x)": (np.exp(x), 3),
                "log(x)": (np.log(x), 3), "sin(x * 1048576)": (np.sin(x * 1048576), 4),
                "tan(x)": (np.tan(x), 5), "pow(x, y)": (x**y, 16),
                "atan2(x, y)": (np.arctan2(x, y), 6), "fmod(x, y)": (np.fmod(x, y), 0),
                "rint(x)": (np.rint(x), 0), "floor(-x)": (np.floor(-x), 0), "fmin(x, y)": (np.fmin(x, y), 0),
                "ldexp(x, 3)": (x * 8, 0),
                "(long)(x * 0x1p40f)": (np.trunc(x * 2**40), 0),
            }
            for text, got in evaluate(self.system, name, *given, cases):
                exact, ulps = cases[text]
                with self.subTest(type=name, expression=text):
                    errors = abs(got - exact) / np.spacing(abs(exact).astype(dtype))
                    self.assertLessEqual(errors.max(), ulps)

    def test_fma_rounds_once(self):
        for name, dtype, tiny in ("float", np.float32, 1e-30), ("double", np.float64, 1e-200):
            x, y = self.random.uniform(-9, 9, (2, COUNT)).astype(dtype)
            half_digits = 2**(np.finfo(dtype).nmant // 2 + 1)
            x[:4], y[:4] = (tiny, 4097, half_digits + 1, 1 / tiny), (tiny, 4097, half_digits + 3, tiny)
            addends = {"(T)1": np.ones_like(x), "(T)0x1p-40f": np.full_like(x, 2**-40), "x": x,
                       "-(T)0x1p-40f": np.full_like(x, -2**-40)}
            cases = {f"fma(x, y, {text})": addend for text, addend in addends.items()}
            for text, got in evaluate(self.system, name, x, y, cases):
                triples = zip(x.tolist(), y.tolist(), cases[text].tolist())
                expected = [nearest(Fraction(a) * Fraction(b) + Fraction(c), dtype) for a, b, c in triples]
                np.testing.assert_array_equal(got, expected, f"{name} {text}")

    def test_rounding_is_exact_and_calls_no_library(self):
        cases = {"floor(x)": np.floor, "ceil(x)": np.ceil, "trunc(x)": np.trunc, "rint(x)": np.rint}
        for name, dtype in ("float", np.float32), ("double", np.float64):
            limits = np.finfo(dtype)
            whole = 2.0**limits.nmant
            edges = [0, limits.smallest_subnormal, 0.5, np.nextafter(dtype(0.5), dtype(0)), 1, 1.5, 2.5,
                     whole - 0.5, whole - 1.5, whole, whole + 1, 2 * whole + 2, limits.max, np.inf]
            x = self.random.uniform(-300, 300, COUNT).astype(dtype)
            x[:2 * len(edges) + 1] = [*edges, *np.negative(edges), np.nan]
            for text, got in evaluate(self.system, name, x, x, cases):
                np.testing.assert_array_equal(got, cases[text](x), f"{name} {text}")
                np.testing.assert_array_equal(np.signbit(got), np.signbit(x), f"{name} {text}")
            source = f"""kernel void k(global {name}* p) {{
                {name} x = p[get_global_id(0)];
                p[get_global_id(0)] = {" * ".join(cases)} * round(x) + convert_int_rtn(x); }}"""
            for target in self.system.processor, "x86-64":
                code = self.system.compile(source, target=target).read_bytes()
                self.assertNotRegex(code, rb"\0(floor|ceil|trunc|rint|round)f?\0", target)

    def test_64_bit_integers(self):
        x, y = self.random.integers(1, 2**64, (2, COUNT), np.uint64)
        y = y >> self.random.integers(0, 60, COUNT, np.uint64) | np.uint64(1)
        cases = {
            "x * y": lambda x, y: x * y, "x / y": lambda x, y: x // y, "x % y": lambda x, y: x % y,
            "x << y": lambda x, y: x << y % 64, "mul_hi(x, y)": lambda x, y: x * y >> 64,
            "clz(y)": lambda x, y: 64 - y.bit_length(), "popcount(x)": lambda x, y: x.bit_count(),
            "add_sat(x, y)": lambda x, y: min(x + y, 2**64 - 1), "min(x, y)": min,
            "-(long)(x >> 1) / (long)(y >> 1 | 1)": lambda x, y: -((x >> 1) // (y >> 1 | 1)),
            "(double)(x >> 1)": lambda x, y: int(float(x >> 1)),
        }
        for text, got in evaluate(self.system, "ulong", x, y, cases):
            expected = [cases[text](*pair) % 2**64 for pair in zip(x.tolist(), y.tolist())]
            self.assertEqual(got.tolist(), expected, text)

    # ARM's own rules would align the vector to 8 bytes.
    def test_structs_have_opencl_layout(self):
        record = np.dtype({"names": ["tag", "v", "wide"], "formats": ["i1", "4f4", "i8"],
                           "offsets": [0, 16, 32], "itemsize": 48})
        records, step = np.zeros(COUNT, record), np.array([(-3, (1, 2, 3, 4), 2**40)], record)[0]
        binary = self.system.compile("""typedef struct { char tag; float4 v; long wide; } Record;
            kernel void k(global Record* records, Record step) {
              int i = get_global_id(0);
              Record both[2] = {step, {step.tag * 2, step.v * i, step.wide + i}};
              records[i] = both[i & 1];
            }""")
        self.system.launch(binary, [COUNT], None, records, step)
        expected = [(-6, [i, 2 * i, 3 * i, 4 * i], 2**40 + i) if i & 1 else (-3, [1, 2, 3, 4], 2**40)
                    for i in range(COUNT)]
        self.assertEqual([(tag, v.tolist(), wide) for tag, v, wide in records.tolist()], expected)

    def test_barriers_atomics_and_printf(self):
        binary = self.system.compile(r"""
            kernel void k(global long* values, global long* sum, local long* shared) {
              size_t i = get_local_id(0), last = get_local_size(0) - 1;
              shared[i] = values[get_global_id(0)];
              barrier(CLK_LOCAL_MEM_FENCE);
              values[get_global_id(0)] = shared[last - i];
              atom_add(sum, shared[i]);
              if (get_global_id(0) == 1)
                printf("%s %ld %.1f %v2hld\n", "one", shared[i], 0.5f, (int2)(3, -4));
            }""")
        for size in 7, 29, COUNT:
            given = np.arange(COUNT) << 40
            values, total = given.copy(), np.zeros(1, np.int64)
            printed = self.system.launch(binary, [COUNT], [size], values, total, Local(8 * size))
            np.testing.assert_array_equal(values, given.reshape(-1, size)[:, ::-1].ravel())
            self.assertEqual((total[0], printed), (given.sum(), f"one {2**40} 0.5 3,-4\n"))

    def test_a_foreign_or_damaged_binary_is_refused_with_a_reason(self):
        # A compiler makes up for missing machine code, but not for another width of addresses.
        foreign = "cortex-a9" if self.name == "arm64-full" else "x86-64"
        binary = self.system.compile("kernel void k() {}", target=foreign)
        with self.assertRaisesRegex(AssertionError, r"(?s)(-bit addresses|no machine code).*error -42"):
            self.system.launch(binary, [1], None)
        binary = self.system.compile("kernel void k() {}", target=self.system.processor)
        damaged = bytearray(binary.read_bytes())
        damaged[-1] ^= 1
        binary.write_bytes(damaged)
        with self.assertRaisesRegex(AssertionError, r"(?s)damaged.*error -42"):
            self.system.launch(binary, [1], None)
