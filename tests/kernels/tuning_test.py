"""Which rival wins depends on the clock, so these look only at results and at what the tuner tries."""

import os
import re
import subprocess
import sys
import tempfile
import unittest

PROLOGUE = """
import os, sys, time
import numpy as np, pyopencl as cl
from launching import QUEUE

def launcher(source, *arrays, options=""):
    kernel = cl.Program(QUEUE.context, source).build(options).k
    buffers = [cl.Buffer(QUEUE.context, cl.mem_flags.USE_HOST_PTR, hostbuf=each) for each in arrays]
    return lambda size, *values: kernel(QUEUE, size, None, *buffers, *map(np.int32, values)).wait()

def until_tried(pattern):
    '''Counts until the log, which is this process's standard error, has the pattern.'''
    import itertools, re
    deadline = time.monotonic() + 100
    for count in itertools.count():
        if count % 8 == 0 and re.search(pattern, open(sys.argv[1]).read()):
            return
        assert time.monotonic() < deadline, f"never tried: {pattern}"
        yield count
"""

# Each launch adds to its output, so one that ran twice or in part would show.
WINDOWS = """
x = np.arange(1 << 16, dtype=np.uint32) * 2654435761
total, want = np.zeros(1 << 15, np.uint32), np.zeros(1 << 15, np.uint32)
launch = launcher('''kernel void k(global uint* total, global const uint* x, int taps, int divisor) {
    int i = get_global_id(0);
    for (int j = 0; j < taps; ++j) total[i] += x[i + j] / divisor; }''', total, x)

def step(size, taps, divisor):
    launch((size,), taps, divisor)
    sums = np.r_[np.uint32(0), (x // np.uint32(divisor)).cumsum(dtype=np.uint32)]
    want[:size] += sums[taps:][:size] - sums[:size]
    assert (total == want).all()
"""


class Tuning(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def log_of(self, program, **settings):
        path = f"{self.folder}/log"
        environment = os.environ | {"POCL_DEBUG": "tuning,llvm", "POCL_CACHE_DIR": self.folder} | settings
        with open(path, "w+", encoding="utf-8") as log:
            command = [sys.executable, "-B", "-c", PROLOGUE + program, path]
            status = subprocess.run(command, env=environment, stderr=log, check=False).returncode
            log.seek(0)
            text = log.read()
        self.assertEqual(status, 0, text)
        return text

    def test_results_hold_while_sizes_and_known_values_change(self):
        self.log_of(WINDOWS + """
for count in until_tried("values (wins|loses)"): step(30000 + count % 7 * 300, 200, 7)
for count in range(60): step(1 << 15, 200, 7 + count % 2)
for count in until_tried("parts=. (wins|loses)"): step(20001, 150 + count % 3, 7)
""")

    def test_the_next_process_does_not_try_the_same_again(self):
        first = self.log_of(WINDOWS + 'for _ in until_tried("parts=. (wins|loses)"): step(1 << 15, 200, 7)')
        second = self.log_of(WINDOWS + "for _ in range(40): step(1 << 15, 200, 7)")
        tried = [set(re.findall(r"k: (\S+) (?:wins|loses)", log)) for log in (first, second)]
        self.assertFalse(tried[0] & tried[1])

    def test_one_long_launch_tries_rivals(self):
        self.log_of("""
out = np.zeros(1 << 20, np.uint32)
launch = launcher('''kernel void k(global uint* out, int rounds) {
    uint h = get_global_id(0);
    for (int j = 0; j < rounds; ++j) h = h * 3 + 1;
    out[get_global_id(0)] += h; }''', out)
rounds = 1 << 12
while "k: " not in open(sys.argv[1]).read().replace("kernel k: ", ""):
    assert rounds < 1 << 22
    out[:], rounds = 0, rounds * 4
    launch(out.shape, rounds)
    factor, offset = pow(3, rounds, 1 << 32), (pow(3, rounds, 1 << 33) - 1) // 2
    assert (out == np.arange(out.size, dtype=np.uint32) * np.uint32(factor) + np.uint32(offset)).all()
""")

    def test_a_setting_turns_it_off(self):
        log = self.log_of(WINDOWS + "for _ in range(300): step(1 << 15, 200, 7)", TANDEM_TUNE="0")
        self.assertEqual(log.count("loaded kernel"), 1)
        self.assertNotRegex(log, "wins|loses")

    def test_a_process_may_end_or_fork_at_any_time(self):
        for launches in range(10, 200, 40):
            self.log_of(WINDOWS + f"""
for _ in range({launches}): step(1 << 15, 200, 7)
if os.fork() == 0:
    for _ in range(20): step(1 << 15, 200, 7)
    os._exit(0)
assert os.wait()[1] == 0
step(1 << 15, 200, 7)
""", POCL_KERNEL_CACHE="0")

    def test_all_tactics_round_alike_under_fast_math(self):
        program = """
x, out = np.random.default_rng(1).random(1 << 14, np.float32), np.zeros(4096, np.float32)
launcher('''kernel void k(global float* out, global const float* x, int n) {
    int i = get_global_id(0); float sum = 0;
    for (int j = 0; j < n; ++j) sum += x[i + j] / (x[j] + 1) + rsqrt(x[i + j] + 2) * x[i] + 0.1f;
    out[i] = sum / 3 + x[i] + x[i + 1] + x[i + 2]; }''',
          out, x, options="-cl-fast-relaxed-math")(out.shape, 333)
print("bits", __import__("zlib").crc32(out), file=sys.stderr)
"""
        tactics = ("", "parts=1", "parts=8", "lanes=none", "lanes=none loops=wide")
        logs = [self.log_of(program, TANDEM_TACTICS=each) for each in tactics]
        self.assertEqual(len({re.search(r"bits (\d+)", log)[1] for log in logs}), 1)
