#!/usr/bin/python3
"""Compares seeded random kernels on the selected OpenCL device with their meaning in numpy, and those of
many types also with unoptimised scalar code. Prints the source and the launch of each kernel that differs."""

import argparse
import random
import signal
import sys
import warnings
from collections import namedtuple
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache

import numpy as np
import pyopencl as cl
from atomics import first_counters
from machine import INPUT_WORDS, U32, Machine
from statements import Kernel
from typed_kernels import TypedKernel

Launch = namedtuple("Launch", "global_size local_size offset scalars")

LOCAL_SIZES = [
    *((width, 1, 1) for width in (1, 3, 37, 64, 130, 256)),
    *((16, 16, 1), (8, 8, 1), (32, 8, 1), (5, 3, 2), (1, 16, 1), (48, 2, 2)),
]
MOST_ITEMS = 1280
MOST_SECONDS = 300
WORDS = np.random.default_rng(0).integers(0, 2**32, INPUT_WORDS, U32)


def random_launch(generator):
    local = generator.choice(LOCAL_SIZES)
    while True:
        size = tuple(each * generator.choice([1, 1, 2, 3, 5]) for each in local)
        if np.prod(size) <= MOST_ITEMS:
            break
    # The last offset needs ids of more than 32 bits, and so the general variant.
    offset = generator.choice([0, 0, 0, 7, 2**32 - 50])
    scalars = generator.randrange(41), generator.randrange(8), generator.randint(1, 16)
    return Launch(size, local, offset, scalars)


def random_case(seed, launches):
    generator = random.Random(seed)
    kernel = (TypedKernel if seed % 10 == 1 else Kernel)(generator, sub_groups=generator.random() < 0.25)
    return kernel, [random_launch(generator) for _ in range(launches)]


def first_difference(kernel, launches, build):
    """`build(source, options)` gives a function that runs a launch and changes three arrays."""
    options = "-cl-std=CL3.0"
    run = build(kernel.source, options)
    run_unoptimised = build(kernel.source, f"{options} -g") if kernel.typed_bytes else None
    for launch in launches:
        machine = Machine(launch, kernel.fields, WORDS, first_counters())
        start = machine.out, machine.counters, np.zeros(1 + machine.count * kernel.typed_bytes, np.uint8)
        got, unoptimised = [each.copy() for each in start], [each.copy() for each in start]
        kernel.run(machine)
        run(launch, *got)
        if not (np.array_equal(got[0], machine.out) and np.array_equal(got[1], machine.counters)):
            return f"differs from numpy for {launch}"
        if run_unoptimised:
            run_unoptimised(launch, *unoptimised)
            if not all(
                map(np.array_equal, without_padding(kernel, got), without_padding(kernel, unoptimised))
            ):
                return f"differs from unoptimised code for {launch}"
    return None


def without_padding(kernel, arrays):
    out, counters, typed = arrays
    return out, counters, kernel.values_in(typed[:-1])


@cache
def the_queue():
    warnings.simplefilter("ignore", cl.CompilerWarning)
    return cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))


def build_on_device(source, options):
    queue = the_queue()
    compiled = cl.Program(queue.context, source).build(options, cache_dir=False).k

    def run(launch, out, counters, typed):
        buffers = [
            cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)
            for array in (np.r_[WORDS, counters], out, counters, typed)
        ]
        # Arguments that overlap need another variant. No kernel reads that far.
        if launch.scalars[0] % 4 == 0:
            buffers[2] = buffers[0].get_sub_region(WORDS.nbytes, counters.nbytes)
        arguments = *buffers, *map(U32, launch.scalars)
        compiled(
            queue, launch.global_size, launch.local_size, *arguments, global_offset=(launch.offset, 0, 0)
        )
        for array, buffer in zip((out, counters, typed), buffers[1:]):
            cl.enqueue_copy(queue, array, buffer)

    return run


def check(seed, launches):
    signal.alarm(MOST_SECONDS)
    try:
        return first_difference(*random_case(seed, launches), build_on_device)
    except cl.Error as error:
        return f"fails with {error}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int)
    parser.add_argument("--launches", type=int, default=1, help="for each kernel; most need a new variant")
    given = parser.parse_args()
    failed, worker = 0, ProcessPoolExecutor(1)
    for seed in range(given.first, given.first + given.count):
        try:
            problem = worker.submit(check, seed, given.launches).result()
        except BrokenProcessPool:
            problem, worker = "crashes or hangs", ProcessPoolExecutor(1)
        if problem:
            failed += 1
            print(f"seed {seed} {problem}:\n{random_case(seed, 0)[0].source}", flush=True)
    print(f"{given.count - failed} passed, {failed} failed")
    return failed != 0


if __name__ == "__main__":
    sys.exit(main())
