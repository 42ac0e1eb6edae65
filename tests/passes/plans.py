#!/usr/bin/python3
"""Compares the vectorizer's plans for the benchmark's kernels with plans.txt, or rewrites that."""
import argparse
import collections
import difflib
import os
import pathlib
import re
import subprocess
import sys
import tempfile

TABLE = pathlib.Path(__file__).resolve().with_name("plans.txt")
KERNELS = TABLE.parents[2] / "host_app/bench/kernels"
TARGETS = {"x86-64-v4": "AVX-512", "x86-64-v3": "AVX2", "cortex-a9": "NEON"}
REMARKS = {
    "a gather": "gather",
    "a scatter": "scatter",
    "an address pattern that is checked": "checked",
    "strided accesses": "interleaved",
    "a run of elements": "transposed",
    "work-items may branch apart": "masks",
    "a call that stays": "call",
    "one atomic for all": "combined",
    "an atomic, volatile access or call": "by-lane",
    "an atomic or volatile access ends a loop": "waits",
    "no vector form": "no-vector-form",
    "all work-items retry": "contended",
}
HEAD = """\
# Written by tests/passes/plans.py --write. A row for each region between barriers.
# 4x16@0 is 4 vectors of 16 lanes along dimension 0, and *2@1 two rows of them along dimension 1.
"""


def report_on(tandem_cc, source):
    environment = {key: text for key, text in os.environ.items() if not key.startswith(("TANDEM_", "POCL_"))}
    with tempfile.TemporaryDirectory() as folder:
        environment.update(TANDEM_VECTORIZER_REPORT="1", POCL_CACHE_DIR=folder)
        targets = [f"--target={target}" for target in TARGETS]
        return subprocess.run([tandem_cc, *targets, source, "-o", f"{folder}/program.bin"], env=environment,
                              stdout=subprocess.PIPE, text=True, check=True).stdout


def tile_of(text):
    if text.startswith("scalar"):
        return "scalar"
    text = re.sub(r"(\d+) x (\d+) lanes along dimension ", r"\1x\2@", text)
    text = re.sub(r", (\d+) rows along dimension ", r"*\1@", text)
    return text.replace(", which are one sub-group", " sub-group")


def plans_in(report):
    """For each kernel and target, a tile and a set of remarks for each region."""
    plans = collections.defaultdict(lambda: collections.defaultdict(list))
    for line in filter(None, report.splitlines()):
        subject, text = (part.strip() for part in line.split(":", 1))
        kind, _, name = subject.partition(" ")
        if kind == "target":
            target = name
        elif kind == "kernel":
            regions = plans[name][target]
        elif kind == "line":
            words = (word for start, word in REMARKS.items() if text.startswith(start))
            regions[-1][1].add(next(words, text))
        else:
            regions.append((tile_of(text), set()))
    return plans


def make_table(tandem_cc):
    rows = [["kernel", *TARGETS.values()]]
    for source in sorted(KERNELS.glob("*.cl")):
        plans = plans_in(report_on(tandem_cc, source))
        if not plans:
            sys.exit(f"tandem-cc gives no report on {source}")
        for kernel, by_target in sorted(plans.items()):
            for regions in zip(*(by_target[target] for target in TARGETS), strict=True):
                rows.append([kernel, *(" ".join([tile, *sorted(remarks)]) for tile, remarks in regions)])
    # Fixed widths, so that one change touches one row.
    return HEAD + "".join("{:22} {:38} {:38} {}\n".format(*row) for row in rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tandem-cc", default="build/bin/tandem-cc")
    parser.add_argument("--write", action="store_true", help="accept the present plans")
    options = parser.parse_args()
    table = make_table(options.tandem_cc)
    if options.write:
        TABLE.write_text(table)
    pinned = TABLE.read_text().splitlines(True)
    changes = "".join(difflib.unified_diff(pinned, table.splitlines(True), "pinned", "now", n=0))
    if changes:
        sys.exit(changes + "If the benchmark is no slower for it, run tests/passes/plans.py --write.")


if __name__ == "__main__":
    main()
