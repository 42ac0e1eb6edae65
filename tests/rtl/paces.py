"""Simulated cycles of the kernels of kernels/rows.cl. It runs under tandem-sim; see test_designs.py."""
import unittest

import numpy as np
import pyopencl as cl

import support


class Paces(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(1)

    def check(self, name, items, inputs, sizes, expected, most_cycles):
        context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.ACCELERATOR))
        queue, found = cl.CommandQueue(context), np.zeros_like(expected)
        kernel = cl.Kernel(cl.create_program_with_built_in_kernels(context, context.devices, name), name)
        buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=each) for each in (*inputs, found)]
        self.assertLess(support.cycles(kernel(queue, items, None, *buffers, *np.int32(sizes))), most_cycles)
        cl.enqueue_copy(queue, found, buffers[-1])
        np.testing.assert_array_equal(found, expected)

    def test_products(self):
        a, b = (self.random.integers(-99, 99, (rows, 400), np.int16) for rows in (60, 301))
        self.check("products", (301, 60), (a, b), [400], a.astype(np.int32) @ b.T, 301 * 60 * 400 // 25)

    def test_nearest(self):
        points, centres = (self.random.integers(-99, 99, (rows, 150), np.int32) for rows in (600, 16))
        least = np.abs(points[:, None] - centres).sum(2).min(1).astype(np.uint32)
        self.check("nearest", (600,), (points, centres), [16, 150], least, 600 * 16 * 150 // 5)

    def test_translate(self):
        text, table = (self.random.integers(0, 256, size, np.uint8) for size in (1000 * 251, 256))
        self.check("translate", (1000,), (text, table), [251], table[text], text.size // 3)

    def test_transpose(self):
        matrix = self.random.integers(0, 1 << 32, (300, 201), np.uint32)
        self.check("transpose", (201, 300), (matrix,), [300, 201], matrix.T.copy(), matrix.size * 3 // 2)

    def test_count(self):
        keys = self.random.integers(0, 65536, 200000, np.uint16)
        self.check("count", keys.shape, (keys,), [], np.bincount(keys >> 3).astype(np.uint32), keys.size)


if __name__ == "__main__":
    unittest.main()
