#!/usr/bin/python3
"""Compares seeded random kernels on the selected OpenCL device with their meaning in numpy.

    random_kernels.py FIRST COUNT    prints the source and the launch of each kernel that differs
"""

import random
import sys
import warnings
from collections import namedtuple

import numpy as np
import pyopencl as cl
from machine import COUNTERS, INPUT_WORDS, U32, Machine
from statements import Kernel

Launch = namedtuple("Launch", "global_size local_size offset scalars")

LOCAL_SIZES = [
    (64, 1, 1),
    (256, 1, 1),
    (37, 1, 1),
    (16, 16, 1),
    (8, 8, 1),
    (32, 8, 1),
    (5, 3, 2),
    (1, 16, 1),
    (1, 1, 1),
    (130, 1, 1),
    (3, 1, 1),
    (48, 2, 2),
]
MOST_ITEMS = 1280


def random_launch(generator):
    local = generator.choice(LOCAL_SIZES)
    while True:
        size = tuple(each * generator.choice([1, 1, 2, 3, 5]) for each in local)
        if np.prod(size) <= MOST_ITEMS:
            break
    # The last offset needs ids of more than 32 bits, and so the general variant.
    offset = generator.choice([0, 0, 0, 7, 2**32 - 50])
    return Launch(
        size,
        local,
        (offset, 0, 0),
        (generator.randrange(41), generator.randrange(8), generator.randint(1, 16)),
    )


def differs(queue, compiled, kernel, launch, words):
    machine = Machine(launch, kernel.fields, words)
    kernel.run(machine)
    out, counters = np.zeros_like(machine.out), np.zeros(COUNTERS, U32)
    buffers = [
        cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)
        for array in (np.r_[words, counters], out, counters)
    ]
    # Arguments that overlap need another variant. No kernel reads that far.
    if launch.scalars[0] % 4 == 0:
        buffers[2] = buffers[0].get_sub_region(words.nbytes, counters.nbytes)
    compiled(
        queue,
        launch.global_size,
        launch.local_size,
        *buffers,
        *map(U32, launch.scalars),
        global_offset=launch.offset,
    )
    cl.enqueue_copy(queue, out, buffers[1])
    cl.enqueue_copy(queue, counters, buffers[2])
    return not (np.array_equal(out, machine.out) and np.array_equal(counters, machine.counters))


def main(first, count):
    warnings.simplefilter("ignore", cl.CompilerWarning)
    queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
    words = np.random.default_rng(0).integers(0, 2**32, INPUT_WORDS, U32)
    failed = 0
    for seed in range(first, first + count):
        generator = random.Random(seed)
        kernel = Kernel(generator, sub_groups=seed % 4 == 3)
        compiled = cl.Program(queue.context, kernel.source).build(cache_dir=False).k
        launch = random_launch(generator)
        if differs(queue, compiled, kernel, launch, words):
            failed += 1
            print(f"seed {seed} differs for {launch}:\n{kernel.source}", flush=True)
    print(f"{count - failed} passed, {failed} failed")
    return failed != 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
