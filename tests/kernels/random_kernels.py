#!/usr/bin/python3
"""Compares seeded random kernels on the selected OpenCL device with their meaning in numpy, and those of
many types also with unoptimised scalar code. Prints each kernel that differs, and its launch."""

import argparse
import math
import os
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
from calls import CallingKernel
from machine import INPUT_WORDS, MOST_ITEMS, U32, Machine
from statements import Kernel
from translation_unit import FEATURES, for_peers
from typed_kernels import TypedKernel

Launch = namedtuple("Launch", "global_size local_size offset scalars")

LOCAL_SIZES = [
    *((width, 1, 1) for width in (1, 3, 37, 64, 130, 256)),
    *((16, 16, 1), (8, 8, 1), (32, 8, 1), (5, 3, 2), (1, 16, 1), (48, 2, 2)),
]
MOST_SECONDS = 60
WORDS = np.random.default_rng(0).integers(0, 2**32, INPUT_WORDS, U32)
# No part of these bytes is zero, and any float among them is normal.
CELL_BYTES = WORDS.view(np.uint8) & 0x2F | 0x10


def random_launch(generator, kernel):
    while True:
        local = generator.choice(LOCAL_SIZES)
        size = tuple(each * generator.choice([1, 1, 2, 3, 5]) for each in local)
        if kernel.is_linear:
            size, local = (math.prod(size), 1, 1), (math.prod(local), 1, 1)
        if math.prod(size) <= MOST_ITEMS:
            break
    # The last offset needs ids of more than 32 bits, and so the general variant.
    offset = generator.choice([0, 7, 2**32 - 50]) * kernel.takes_offset
    scalars = generator.randrange(41), generator.randrange(8), generator.randint(1, 16)
    return Launch(size, local, offset, scalars)


def random_case(seed, launches, without=(), largest_sub_group=64):
    generator = random.Random(seed)
    kind = CallingKernel if seed % 2 == 0 else TypedKernel if seed % 10 == 1 else Kernel
    kernel = kind(generator, largest_sub_group * (generator.random() < 0.2), without)
    return kernel, [random_launch(generator, kernel) for _ in range(launches)]


def compare(kernel, launches, build, is_peer=False):
    """Gives the first difference or None, and the values that numpy does not model.
    `build(source, options)` gives a function that runs a launch and changes four arrays."""
    run = build(kernel.source, for_peers(kernel.options) if is_peer else kernel.options)
    run_unoptimised = kernel.typed_bytes and not is_peer and build(kernel.source, f"{kernel.options} -g")
    unmodelled = b""
    for launch in launches:
        cells = np.resize(CELL_BYTES[: kernel.cell_bytes + 1], kernel.cell_bytes + 1)
        machine = Machine(launch, kernel.fields, WORDS, first_counters(), cells)
        expected = (
            machine.out,
            machine.counters,
            cells,
            np.zeros(1 + machine.count * kernel.typed_bytes, np.uint8),
        )
        got, unoptimised = [each.copy() for each in expected], [each.copy() for each in expected]
        kernel.run(machine)
        run(launch, *got)
        for array in kernel.arrays:
            array.clear_padding(cells)
            array.clear_padding(got[2])
        for name, ours, right in zip(["out", "counters", "cells"], got, expected):
            for at in np.flatnonzero(ours != right)[:1]:
                return f"has {ours[at]} in {name}[{at}], and numpy {right[at]}, for {launch}", None
        values = kernel.values_in(got[3][:-1]).tobytes() if kernel.typed_bytes else b""
        if run_unoptimised:
            run_unoptimised(launch, *unoptimised)
            if values != kernel.values_in(unoptimised[3][:-1]).tobytes():
                return f"differs from unoptimised code for {launch}", None
        unmodelled += values
    return None, unmodelled


@cache
def context_and_queue():
    warnings.simplefilter("ignore", cl.CompilerWarning)
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    return context, cl.CommandQueue(context)


def build_on_device(source, options):
    context, queue = context_and_queue()
    compiled = cl.Program(context, source).build(options, cache_dir=False).k

    def run(launch, *arrays):
        buffers = [
            cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)
            for array in (np.r_[WORDS, arrays[1]], *arrays)
        ]
        # Arguments that overlap need another variant. No kernel reads that far.
        if launch.scalars[0] % 4 == 0:
            buffers[2] = buffers[0].get_sub_region(WORDS.nbytes, arrays[1].nbytes)
        arguments = *buffers, *map(U32, launch.scalars)
        compiled(
            queue, launch.global_size, launch.local_size, *arguments, global_offset=(launch.offset, 0, 0)
        )
        for array, buffer in zip(arrays, buffers[1:]):
            cl.enqueue_copy(queue, array, buffer)

    return run


def check(case, is_peer):
    signal.alarm(MOST_SECONDS)
    try:
        kernel, launches = random_case(*case)
        if is_peer and not kernel.suits_peers:
            return None, None
        return compare(kernel, launches, build_on_device, is_peer)
    except cl.Error as error:
        return f"fails with {error}", None
    finally:
        signal.alarm(0)


def select_platform(vendors):
    os.environ.setdefault("POCL_KERNEL_CACHE", "0")  # no kernel comes twice
    if vendors:
        os.environ["OCL_ICD_VENDORS"] = vendors


class Platform:
    """The selected one, or a peer, in a process that is replaced when it dies."""

    def __init__(self, vendors=None):
        self.vendors, self.worker = vendors, None

    def check(self, case):
        self.worker = self.worker or ProcessPoolExecutor(
            1, initializer=select_platform, initargs=[self.vendors]
        )
        try:
            return self.worker.submit(check, case, bool(self.vendors)).result()
        except BrokenProcessPool:
            self.worker = None
            return "crashes or hangs", None

    def close(self):
        if self.worker:
            self.worker.shutdown()


def problems_of(case, selected, peers):
    problem, values = selected.check(case)
    if problem:
        yield problem
    for peer in peers:
        problem, peers_values = peer.check(case)
        if values and peers_values and values != peers_values:
            problem = "has other values in `typed`"
        if problem:
            yield f"on the peer {peer.vendors} {problem}"


def report(seed, problems, kernel):
    return "".join(f"seed {seed} {each}\n" for each in problems) + f"// {kernel.options}\n{kernel.source}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int)
    parser.add_argument("--launches", type=int, default=1, help="for each kernel; most need a new variant")
    parser.add_argument(
        "--peer", action="append", default=[], metavar="VENDORS", help="also run on this OCL_ICD_VENDORS"
    )
    parser.add_argument(
        "--without", nargs="+", default=[], choices=FEATURES, help="leave these constructs out"
    )
    parser.add_argument("--largest-sub-group", type=int, default=64, metavar="SIZE", help="32 for a GPU")
    given = parser.parse_args()
    failed, selected, peers = 0, Platform(), [Platform(vendors) for vendors in given.peer]
    for seed in range(given.first, given.first + given.count):
        case = seed, given.launches, given.without, given.largest_sub_group
        if problems := list(problems_of(case, selected, peers)):
            failed += 1
            print(report(seed, problems, random_case(*case)[0]), flush=True)
    for platform in selected, *peers:
        platform.close()
    print(f"{given.count - failed} passed, {failed} failed")
    return failed != 0


if __name__ == "__main__":
    sys.exit(main())
