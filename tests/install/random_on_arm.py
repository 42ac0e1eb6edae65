#!/usr/bin/python3
"""Compares the seeded random kernels of tests/kernels, run under QEMU, with their meaning in numpy.

    random_on_arm.py SYSTEM FIRST COUNT    after scripts/cross SYSTEM
"""

import random
import sys
from importlib import import_module

import numpy as np
from emulated import SOURCE, System

sys.path.append(str(SOURCE / "tests" / "kernels"))
machine, random_kernels, statements = map(import_module, ["machine", "random_kernels", "statements"])


def differs(system, binary, kernel, launch, words):
    expected = machine.Machine(launch, kernel.fields, words)
    kernel.run(expected)
    out, counters = np.zeros_like(expected.out), np.zeros_like(expected.counters)
    # The largest offset that a 32-bit device takes.
    offset = min(launch.offset[0], 2**32 - 1 - launch.global_size[0])
    system.launch(binary, launch.global_size, launch.local_size, words.copy(), out, counters,
                  *map(np.uint32, launch.scalars), offset=[offset])
    return not (np.array_equal(out, expected.out) and np.array_equal(counters, expected.counters))


def failures(system, seeds):
    words = np.random.default_rng(0).integers(0, 2**32, machine.INPUT_WORDS, np.uint32)
    for seed in seeds:
        generator = random.Random(seed)
        kernel = statements.Kernel(generator)
        launches = [random_kernels.random_launch(generator) for _ in range(2)]
        try:
            binary = system.compile(kernel.source)
            wrong = [launch for launch in launches if differs(system, binary, kernel, launch, words)]
        except AssertionError as error:
            wrong = [error]
        if wrong:
            yield f"seed {seed} differs for {wrong[0]}:\n{kernel.source}"


def main(name, first, count):
    failed = 0
    for failure in failures(System(name), range(int(first), int(first) + int(count))):
        failed += 1
        print(failure, flush=True)
    print(f"{int(count) - failed} passed, {failed} failed")
    return failed != 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
