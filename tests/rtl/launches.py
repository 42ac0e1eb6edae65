"""Launches the kernels of kernels/large.cl in the logic. It runs under tandem-sim; see test_designs.py."""
import unittest

import numpy as np
import pyopencl as cl

import support

LARGE = 1 << 20  # bytes: four times the shell's memory


class Board(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.ACCELERATOR))
        source = (support.HERE / "kernels/large.cl").read_text()
        cls.program = cl.Program(cls.context, source).build("-cl-std=CL3.0", cache_dir=False)

    def setUp(self):
        self.queue = cl.CommandQueue(self.context)
        self.random = np.random.default_rng(1)

    def words(self, count, limit=1 << 32, dtype=np.uint32):
        return self.random.integers(0, limit, count, dtype)

    def buffer(self, array):
        return cl.Buffer(self.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)

    def launch(self, name, items, *arguments):
        cl.Kernel(self.program, name)(self.queue, items, None, *arguments).wait()

    def holds(self, buffer, expected):
        found = np.empty_like(expected)
        cl.enqueue_copy(self.queue, found, buffer)
        np.testing.assert_array_equal(found, expected)


class Launches(Board):
    def test_a_window_slides_over_a_large_image(self):
        width, height = 1021, 1027
        image = self.words(width * (height + 1) + 1, 256, np.uint8)
        out, wide, end = self.buffer(np.zeros(width * height, np.uint8)), image.astype(int), width * height
        self.launch("blur", (width, height), self.buffer(image), out, np.int32(width))
        self.holds(out, (sum(wide[k:k + end] for k in (0, 1, width, width + 1)) // 4).astype(np.uint8))

    def test_stores_survive_the_eviction_of_their_page(self):
        data, where = self.words(LARGE // 4), self.random.permutation(LARGE // 4)[:1500].astype(np.uint32)
        buffer = self.buffer(data)
        self.launch("scatter", where.shape, self.buffer(where), buffer)
        data[where] += 2 * np.arange(where.size, dtype=np.uint32)
        self.holds(buffer, data)

    def test_additions_within_and_beyond_the_tally(self):
        keys = np.concatenate([self.words(3000, 4000, np.uint16), self.words(500, 65536, np.uint16)])
        bins = self.words(65536, 100)
        buffer = self.buffer(bins)
        self.launch("count", (70,), self.buffer(keys), buffer, np.int32(keys.size))
        self.holds(buffer, bins + np.bincount(keys, minlength=65536).astype(np.uint32))

    def test_in_place_and_null_arguments(self):
        data = self.words(70000)
        buffer = self.buffer(data)
        self.launch("scale", (64,), buffer, buffer, None, np.int32(data.size))
        self.holds(buffer, data * 3)

    def test_an_overlap_that_would_show_is_refused(self):
        buffer = self.buffer(self.words(100))
        with self.assertRaisesRegex(cl.Error, "INVALID_KERNEL_ARGS"):
            self.launch("smear", (1,), buffer, buffer, np.int32(100))

    def test_engines_and_pipelines_share_buffers_on_the_chip(self):
        data = self.words(500)
        first, second = self.buffer(data), self.buffer(data)
        self.launch("increment", (500,), first)
        self.launch("scale", (7,), first, second, first, np.int32(400))
        self.launch("increment", (500,), second)
        self.holds(second, np.concatenate([(data[:400] + 1) * 3 + 2, data[400:] + 1]))

    def test_a_pipeline_takes_a_range_of_several_rows(self):
        total, data = self.buffer(np.zeros(1, np.uint32)), self.words(100)
        self.launch("add_ids", (10, 3, 2), total)
        self.holds(total, np.array([6 * 45], np.uint32))
        buffer = self.buffer(data)
        cl.Kernel(self.program, "number")(self.queue, (5, 6, 3), None, buffer, global_offset=(7, 8, 9))
        data[:90] += np.arange(90, dtype=np.uint32)
        self.holds(buffer, data)

    def test_a_local_argument_has_the_room_that_was_asked_for(self):
        data = self.words(16384)
        buffer, kernel = self.buffer(data), cl.Kernel(self.program, "reversed")
        kernel(self.queue, (64,), (64,), buffer, cl.LocalMemory(data.nbytes), np.int32(data.size))
        self.holds(buffer, data[::-1].copy())
        with self.assertRaisesRegex(cl.Error, "OUT_OF_RESOURCES"):
            kernel(self.queue, (64,), (64,), buffer, cl.LocalMemory(data.nbytes + 4), np.int32(1))

    def test_stores_outside_a_buffer_are_dropped(self):
        data = self.words(10)
        out = self.buffer(data)
        self.launch("scale", (5,), self.buffer(data), out, None, np.int32(3000))
        self.holds(out, data * 3)


class SlowHost(Board):
    """With --round-trip 5000."""

    def test_pages_come_ahead_of_need(self):
        data = self.words(LARGE // 4)
        out, kernel = self.buffer(data), cl.Kernel(self.program, "scale")
        event = kernel(self.queue, (1,), None, self.buffer(data), out, None, np.int32(1))
        self.assertIn(support.cycles(event), range(5000, 12000))
        kernel = cl.Kernel(self.program, "smear")
        event = kernel(self.queue, (1,), None, self.buffer(data), out, np.int32(data.size))
        pages = LARGE // 1024  # even the small caches of this crowded design have several on their way
        self.assertLess(support.cycles(event), pages * 5000 // 4)
        self.holds(out, np.concatenate([data[:1] * 3, data[:-1]]))


class Runaway(Board):
    def test_it_times_out_and_the_next_launch_works(self):
        for step in (0, 2):
            buffer = self.buffer(np.zeros(1024, np.uint32))
            with self.assertRaises(cl.Error):
                self.launch("runaway", (3,), buffer, np.uint32(step))
            self.queue = cl.CommandQueue(self.context)
            buffer = self.buffer(np.zeros(10, np.uint32))
            self.launch("runaway", (1,), buffer, np.uint32(3))
            self.holds(buffer, np.array([0, 0, 0, 3, 0, 0, 6, 0, 0, 0], np.uint32))


class Damage(Board):
    def test_a_launch_is_right_or_fails(self):
        data, outcomes = self.words(70000), set()
        for _ in range(60):
            self.queue, out = cl.CommandQueue(self.context), self.buffer(data)
            try:
                self.launch("scale", (64,), self.buffer(data), out, None, np.int32(3000))
                self.holds(out, np.concatenate([data[:3000] * 3, data[3000:]]))
                outcomes.add("right")
            except cl.Error:
                outcomes.add("failed")
            if len(outcomes) == 2:
                return
        self.fail(f"every launch was {outcomes}")


if __name__ == "__main__":
    unittest.main()
