"""The tools for kernel authors. Each test plants a fault, or a place to stop at, in a process of its own."""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

# Launches the kernel `k` on 64 items in groups of 16, with two 64-word buffers and 64 local bytes.
HOST = """
import os, sys, numpy as np, pyopencl as cl
queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
kernel = cl.Program(queue.context, sys.argv[1]).build(sys.argv[2]).k
memory = np.arange(192, dtype=np.int32)
buffers = [cl.Buffer(queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=memory[i:][:64]) for i in (0, 64)]
try:
    kernel(queue, (64,), (16,), *buffers, cl.LocalMemory(64)).wait()
    print("completed", memory[64:128].sum())
except cl.Error:
    is_intact = (memory[128:] == np.arange(128, 192)).all()
    print("failed, and", "kept" if is_intact else "damaged", "its neighbour")
print("pid", os.getpid())
"""
HEAD = """constant int table[4] = {1, 2, 3, 4}; typedef struct { int a, b, c; } triple;
kernel void k(constant int* in, global int* out, local int* scratch) { int i = get_global_id(0);
"""


def launch(body, options="", wrapper=(), **settings):
    """The body starts at line 3."""
    command = [*wrapper, sys.executable, "-W", "ignore", "-c", HOST, HEAD + body + "\n}", options]
    return subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, timeout=300)


class Checking(unittest.TestCase):
    def expect(self, body, report, options=""):
        result = launch(body, options, TANDEM_CHECK="1", POCL_DEVICES="basic")
        self.assertRegex(result.stderr, r"\Atandem: kernel k at \S+:" + re.escape(report) + r"\n\Z")
        self.assertIn("failed, and kept its neighbour", result.stdout)

    def test_global_write(self):
        self.expect(
            "int j = i + 1;\nout[j] = 7;",
            "4: work-item (63, 0, 0) writes 4 bytes at offset 256 of argument 1 (out), which has 256",
        )

    def test_constant_read_before_the_start(self):
        self.expect(
            "out[i] = in[i - 2];",
            "3: work-item (0, 0, 0) reads 4 bytes at offset -8 of argument 0 (in), which has 256",
        )

    def test_constant_table(self):
        self.expect(
            "out[i] = table[in[i] % 5];",
            "3: work-item (4, 0, 0) reads 4 bytes at offset 16 of constant variable table, which has 16",
        )

    def test_pointer_that_is_chosen_and_walks(self):
        self.expect(
            "local int tile[20]; local int* p = i < 16 ? tile : scratch;\n"
            "for (int n = 0; n < in[17]; ++n) atomic_inc(p++);",
            "4: work-item (16, 0, 0) writes 4 bytes at offset 64 of argument 2 (scratch), which has 64",
        )

    def test_pointer_that_passes_through_memory(self):
        self.expect(
            "local short a[8], b[8]; local short* both[2] = {a + 1, b + 1};\nboth[in[1]][i] = 1;",
            "4: work-item (7, 0, 0) writes 2 bytes at offset 16 of local variable b, which has 16",
        )

    def test_struct_copy_that_ends_outside(self):
        self.expect(
            "global triple* t = (global triple*)out; if (i == 21) t[i] = t[0];",
            "3: work-item (21, 0, 0) writes 12 bytes at offset 252 of argument 1 (out), which has 256",
        )

    def test_index_that_wraps_at_32_bits(self):
        self.expect(
            "out[((long)in[1] << 30) + i] = 1;",
            "3: work-item (0, 0, 0) writes 4 bytes at offset 4294967296 of argument 1 (out), which has 256",
        )

    def test_private_array(self):
        self.expect(
            "int own[3] = {0}; own[in[i]] = 1; out[i] = own[i % 3];",
            "3: work-item (3, 0, 0) writes 4 bytes at offset 12 of a private variable, which has 12",
        )

    def test_with_debug_information_and_buffers_that_touch(self):
        self.expect(
            "out[i + 1] = 0;",
            "3: work-item (63, 0, 0) writes 4 bytes at offset 512 "
            "of the block around argument 1 (out), which has 512",
            "-g",
        )

    def test_with_sub_groups(self):
        self.expect(
            "out[sub_group_reduce_max(i) + 1] = 0;",
            "3: work-item (48, 0, 0) writes 4 bytes at offset 256 of argument 1 (out), which has 256",
        )

    def test_barrier_in_a_divergent_loop(self):
        self.expect(
            "for (int n = 0; n < 2 + (i > 20); ++n)\nbarrier(CLK_LOCAL_MEM_FENCE);",
            "4: work-item (21, 0, 0) waits at a barrier that only 11 of its group's 16 work-items reach",
        )

    def test_correct_kernel(self):
        body = """global int* before = out - 1; local int* ends[2] = {scratch, scratch + 16};
            ends[in[1]][i % 16 - 16] = in[i]; barrier(CLK_LOCAL_MEM_FENCE);
            before[i + 1] = i < 64 ? scratch[15 - i % 16] : in[i + 1000];"""
        result = launch(body, TANDEM_CHECK="1")
        self.assertEqual(result.stderr, "")
        self.assertIn(f"completed {sum(range(64))}", result.stdout)


class Observers(unittest.TestCase):
    def test_gdb_stops_at_a_line_and_prints_variables(self):
        body = """local int tile[16]; float4 v = (float4)(i, 1.5f, 2, 3); triple t = {in[i], 5, 6};
            tile[i % 16] = 3 * i; barrier(CLK_LOCAL_MEM_FENCE);
            out[i] = tile[0] + t.b + v.z; // here"""
        script = [
            "set breakpoint pending on",
            "break k if i == 0",
            "run",
            "delete",
            "break 5 if i == 37",
            "continue",
        ]
        script += ["print i", "print v", "print t", "print tile[1]", "print in[9]", "delete", "continue"]
        gdb = ["gdb", "-nx", "-batch", *(word for line in script for word in ("-ex", line)), "--args"]
        output = launch(body, "-g", gdb).stdout
        values = re.findall(r"^\$\d+ = (.*)", output, re.MULTILINE)
        self.assertEqual(values, ["37", "{37, 1.5, 2, 3}", "{a = 37, b = 5, c = 6}", "99", "9"], output)
        self.assertRegex(output, r"\n5\s+out\[i\].* // here")
        self.assertIn(f"completed {sum(48 * (i // 16) + 7 for i in range(64))}", output)

    def test_perf_map_names_the_kernel_only_on_request(self):
        def perf_map(**settings):
            return Path("/tmp/perf-" + launch("out[i] = 1;", **settings).stdout.split()[-1] + ".map")

        self.assertFalse(perf_map().exists())
        path = perf_map(TANDEM_PERF_MAP="1")
        self.addCleanup(path.unlink)
        self.assertRegex(path.read_text(), r"\A[0-9a-f]{6,} [0-9a-f]+ k\n\Z")
