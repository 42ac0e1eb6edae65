"""Compares seeded random kernels in the simulator with the CPU device."""
import argparse
import pathlib
import shutil
import sys
import tempfile

import support
from random_engines import EngineWriter
from random_pipelines import PRELUDE, KernelWriter

WRITERS = {"pipelines": KernelWriter, "engines": EngineWriter}
LANES = [2, 1, 3, 4, 0]  # of engines, design by design; at 0 the compiler chooses, and unrolls
LINTED_DESIGNS = 4  # it takes as long as building the simulator


def check(kind, seeds, keep, lints):
    """Whether one design that holds these kernels gives the CPU's bits. If not, its source is kept."""
    with tempfile.TemporaryDirectory() as scratch:
        source, folder = pathlib.Path(scratch, f"random{seeds[0]}.cl"), pathlib.Path(scratch, "bitstream")
        kernels = [WRITERS[kind](seed).write() for seed in seeds]
        source.write_text(support.portable(PRELUDE + "\n".join(kernels)))
        count = LANES[seeds[0] // len(seeds) % len(LANES)]
        lanes = ["--lanes", str(count)] if kind == "engines" and count else []
        passed = False
        try:
            support.generate([source], folder, "--sizing", "unlimited", *lanes)
            if lints:
                support.lint(folder)
            passed = support.gives_the_cpus_bits([source], folder, seeds[0])
        finally:
            if not passed:
                print("The source is in", shutil.copy(source, keep))
        return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", choices=WRITERS, default="engines")
    parser.add_argument("--first", type=int, default=0, help="the first kernel's seed")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--per-design", type=int, default=10)
    parser.add_argument("--keep", default=".", help="the folder for failing sources")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    designs = [seeds[start:start + options.per_design] for start in range(0, len(seeds), options.per_design)]
    failures = sum(not check(options.kind, design, options.keep, number < LINTED_DESIGNS)
                   for number, design in enumerate(designs))
    print(f"{len(designs) - failures} of {len(designs)} designs passed, with {len(seeds)} kernels in all")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
