#!/usr/bin/python3
"""Checks the seeded random kernels of tests/kernels under QEMU.

    random_on_arm.py SYSTEM FIRST COUNT [LAUNCHES]    after scripts/cross SYSTEM

A system that has the compiler builds them itself.
"""

import sys
from functools import partial
from importlib import import_module

import numpy as np
from emulated import SOURCE, System

sys.path.append(str(SOURCE / "tests" / "kernels"))
random_kernels = import_module("random_kernels")


def build_for(system, source, options):
    binary = system.compile(source, options)

    def run(launch, *arrays):
        system.launch(binary, launch.global_size, launch.local_size, random_kernels.WORDS.copy(), *arrays,
                      *map(np.uint32, launch.scalars), offset=[launch.offset])

    return run


def failures(system, seeds, launch_count=2):
    for seed in seeds:
        kernel, launches = random_kernels.random_case(seed, launch_count)
        # The largest offset that a 32-bit device takes.
        launches = [each._replace(offset=min(each.offset, 2**32 - 1 - each.global_size[0]))
                    for each in launches]
        try:
            problem, _ = random_kernels.compare(kernel, launches, partial(build_for, system))
        except AssertionError as error:
            problem = f"fails with {error}"
        if problem:
            yield random_kernels.report(seed, [problem], kernel)


def main(name, first, count, launch_count=1):
    failed, system = 0, System(name)
    for failure in failures(system, range(int(first), int(first) + int(count)), int(launch_count)):
        failed += 1
        print(failure, flush=True)
    system.close()
    print(f"{int(count) - failed} passed, {failed} failed")
    return failed != 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
