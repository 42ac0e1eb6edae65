"""Runs the stored engines of version 2 from source and from their binary, with buffers past their caches."""
import pathlib

import numpy as np
import pyopencl as cl

FOLDER = pathlib.Path(__file__).resolve().parent / "version2"

context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.ACCELERATOR))
queue = cl.CommandQueue(context)
random = np.random.default_rng(2)


def run(kernel, items, group, arrays, *rest):
    """Returns the last array, as the kernel leaves it."""
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in arrays]
    kernel(queue, items, group, *buffers, *rest)
    result = np.empty_like(arrays[-1])
    cl.enqueue_copy(queue, result, buffers[-1])
    return result


for program in (cl.Program(context, (FOLDER / "kernels.cl").read_text()).build(cache_dir=False),
                cl.Program(context, context.devices, [(FOLDER / "program.bin").read_bytes()]).build()):
    where = np.concatenate([np.arange(20000), random.integers(0, 60000, 200)]).astype(np.uint32)
    table, sums = (random.integers(0, 1 << 32, count, np.uint32) for count in (60000, where.size))
    found = run(program.gather, where.shape, None, [where, table, sums])
    np.testing.assert_array_equal(found, sums + table[where])
    values = random.integers(-999, 999, 1024, np.int32)
    total = run(program.total, values.shape, (32,), [values, np.zeros(1, np.int32)], cl.LocalMemory(128))
    np.testing.assert_array_equal(total, [values.sum()])
