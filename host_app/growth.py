#!/usr/bin/python3
"""Measures how the time and memory of a build and its first launch grow with the size of the source, on the
platform that OCL_ICD_VENDORS selects. Needs PyOpenCL."""

import argparse
import os
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Callable

MULTIPLY = """
typedef struct { uint word[8]; } Number;
void multiply(Number* result, const Number* a, const Number* b) {
  uint product[16] = {0};
  #pragma unroll
  for (int i = 0; i < 8; ++i) {
    ulong carry = 0;
    #pragma unroll
    for (int j = 0; j < 8; ++j) {
      carry += (ulong)a->word[i] * b->word[j] + product[i + j];
      product[i + j] = carry;
      carry >>= 32;
    }
    product[i + 8] = carry;
  }
  for (int i = 0; i < 8; ++i) result->word[i] = product[i] + product[i + 8];
}
"""


def kernel(body: str, helpers: str = "") -> str:
    return f"""{helpers}
        kernel void k(global uint* out, global const uint* in, int n) {{
          int i = get_global_id(0);
          uint v = in[i];
          {body}
          out[i] = v;
        }}"""


def each(count: int, line: Callable[[int], str]) -> str:
    return "\n".join(map(line, range(count)))


def calls(count: int) -> str:
    steps = each(count, lambda j: "multiply(&x, &x, &y);" if j % 2 else "multiply(&y, &y, &x);")
    start = "Number x = ((global Number*)in)[i], y = ((global Number*)in)[i + 1];"
    return kernel(f"{start} {steps} v = x.word[0] ^ y.word[n];", MULTIPLY)


def barriers(count: int, condition: str) -> str:
    def stage(j: int) -> str:
        exchange = (
            f"tile[at] = r{j % 16} + v; barrier(CLK_LOCAL_MEM_FENCE); r{j % 16} ^= tile[at ^ {j % 64}];"
        )
        return f"""if ({condition.format(j)}) {{ {exchange} barrier(CLK_LOCAL_MEM_FENCE); }}
            v = v * 3 + r{j % 16};"""

    start = "local uint tile[64]; int at = get_local_id(0);" + each(16, lambda j: f"uint r{j} = in[i + {j}];")
    return kernel(start + each(count, stage) + each(16, lambda j: f"v += r{j};"))


# What is counted, the smaller count, and the source for a count.
SHAPES: dict[str, tuple[str, int, Callable[[int], str]]] = {
    "calls": ("Calls of a 256-bit multiplication", 40, calls),
    "barriers": ("Pairs of barriers", 20, lambda count: barriers(count, "true")),
    "conditional": (
        "Pairs of barriers, each under its own condition",
        20,
        lambda count: barriers(count, "in[{}] < n"),
    ),
    "switch": (
        "Cases of a `switch`",
        100,
        lambda count: kernel(
            f"switch (v) {{ {each(count, lambda j: f'case {j}: v = i * {j + 3} + in[{j}]; break;')} }}"
        ),
    ),
    "branches": (
        "Branches in a row",
        50,
        lambda count: kernel(
            each(count, lambda j: f"if (v % {j + 3} == 1) {{ out[i] = v; v += in[i + {j}]; }}")
        ),
    ),
    "clamped": (
        "Unrolled loads at clamped indices",
        50,
        lambda count: kernel(
            each(count, lambda j: f"v = v * 3 + in[clamp(i + {j - count // 2}, 0, n - 1)];")
        ),
    ),
    "arithmetic": (
        "Lines of arithmetic",
        400,
        lambda count: kernel(each(count, lambda j: f"v = v * v + (v >> {j % 31 + 1}) + {j};")),
    ),
    "builtins": (
        "Lines with a `sin`",
        20,
        lambda count: kernel(f"float x = v; {each(count, lambda j: f'x = sin(x * {j + 2}.5f) + x;')} v = x;"),
    ),
}


def measure(source: str) -> tuple[float, float]:
    """CPU seconds, and the MiB added to the peak, in a process that has built a small kernel before."""
    import pyopencl as cl  # type: ignore[import]

    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    data = bytes(1 << 16)
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data) for _ in range(2)]

    def run(text: str) -> tuple[float, float]:
        program = cl.Program(context, text).build(cache_dir=False)
        program.k(queue, (64,), (64,), *buffers, (7).to_bytes(4, "little")).wait()
        return time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    before, after = run(kernel("")), run(source)
    return after[0] - before[0], after[1] - before[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Shapes: " + ", ".join(SHAPES))
    parser.add_argument("shapes", nargs="*", help="all by default")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the counts")
    given = parser.parse_args()
    if unknown := set(given.shapes) - set(SHAPES):
        parser.error(f"there is no shape {min(unknown)}")
    os.environ["POCL_KERNEL_CACHE"] = "0"
    print("| Source | Count | Seconds | Growth | MiB |\n|---|--:|--:|--:|--:|")
    for name in given.shapes or SHAPES:
        title, count, source = SHAPES[name]
        count = round(count * given.scale)
        figures = []
        for size in count, 10 * count:
            with ProcessPoolExecutor(1) as process:
                figures.append(process.submit(measure, source(size)).result())
        (time_1, memory_1), (time_10, memory_10) = figures
        print(
            f"| {title} | {count}, {10 * count} | {time_1:.2f}, {time_10:.2f} | {time_10 / time_1:.1f} "
            f"| {memory_1:.0f}, {memory_10:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
