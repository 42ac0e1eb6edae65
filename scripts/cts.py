#!/usr/bin/env python3
"""Runs an already built Khronos OpenCL CTS, and prints a Markdown table of the results.

It tests this checkout's build/ unless OCL_ICD_VENDORS names another platform. POCL_DEVICES picks the device.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build"

# The program under test_conformance/, and the arguments that shorten it.
SUITES = """
computeinfo/test_computeinfo
api/test_api
basic/test_basic
compiler/test_compiler
buffers/test_buffers
events/test_events
profiling/test_profiling
printf/test_printf
atomics/test_atomics
c11_atomics/test_c11_atomics -noGlobalVariables -noGenericAddressSpace -internalIterations 100
commonfns/test_commonfns
geometrics/test_geometrics
relationals/test_relationals
select/test_select -w
vectors/test_vectors -w
integer_ops/test_integer_ops -w
conversions/test_conversions -w -[4096]
contractions/test_contractions
half/test_half -w -[4096]
math_brute_force/test_bruteforce -w -[512]
thread_dimensions/test_thread_dimensions -w
allocations/test_allocations single 5 all
mem_host_flags/test_mem_host_flags
multiple_device_context/test_multiples
device_partition/test_device_partition
device_timer/test_device_timer
SVM/test_svm
generic_address_space/test_generic_address_space
non_uniform_work_group/test_non_uniform_work_group all all
workgroups/test_workgroups
subgroups/test_subgroups
pipes/test_pipes
device_execution/test_device_execution -w
spirv_new/test_spirv_new --spirv-binaries-path spirv_bin
extensions/cl_khr_command_buffer/test_cl_khr_command_buffer
extensions/cl_khr_command_buffer/cl_khr_command_buffer_mutable_dispatch/test_cl_khr_mutable_dispatch
extensions/cl_ext_buffer_device_address/test_cl_ext_buffer_device_address
extensions/cl_ext_cxx_for_opencl/test_cl_ext_cxx_for_opencl
images/clGetInfo/test_cl_get_info small_images
images/clReadWriteImage/test_cl_read_write_images small_images
images/clCopyImage/test_cl_copy_images small_images
images/clFillImage/test_cl_fill_images small_images
images/kernel_image_methods/test_kernel_image_methods small_images
images/samplerlessReads/test_samplerless_reads small_images
images/kernel_read_write/test_image_streams small_images
"""


@dataclass
class Outcome:
    verdicts: dict[str, str] = field(default_factory=dict)  # "pass", "fail" or "skip", by test
    trouble: str = ""  # of the suite as a whole

    def tests(self, verdict: str) -> list[str]:
        return [name for name, given in self.verdicts.items() if given == verdict]

    def problems(self) -> list[str]:
        return self.tests("fail") + ([self.trouble] if self.trouble else [])


def run_suite(program: Path, arguments: list[str], log: Path, timeout: float) -> Outcome:
    if not program.is_file():
        return Outcome(trouble="not built")
    results = log.with_suffix(".json")
    results.unlink(missing_ok=True)
    environment = {"OCL_ICD_VENDORS": str(BUILD / "icd"), **os.environ,
                   "CL_CONFORMANCE_RESULTS_FILENAME": str(results)}
    # Some suites look for their data in the current folder, so the platform's path must not be relative.
    environment["OCL_ICD_VENDORS"] = str(Path(environment["OCL_ICD_VENDORS"]).resolve())
    try:
        with log.open("w") as output:
            status = subprocess.run([program, *arguments], cwd=program.parent, env=environment, stdout=output,
                                    stderr=subprocess.STDOUT, timeout=timeout).returncode
    except subprocess.TimeoutExpired:
        return Outcome(trouble="timed out")
    outcome = Outcome(json.loads(results.read_text())["results"] if results.exists() else {})
    if status < 0:
        outcome.trouble = f"crashed with signal {-status}"
    elif not outcome.verdicts:
        outcome.trouble = "gave no results"
    elif status != 0 and not outcome.tests("fail"):
        outcome.trouble = f"exit status {status}"
    return outcome


def main() -> int:
    suites = {str(Path(words[0]).parent): words for words in map(str.split, SUITES.strip().splitlines())}
    parser = argparse.ArgumentParser(description=__doc__, epilog="Suites: " + ", ".join(suites))
    parser.add_argument("cts", type=Path, help="the CTS's build folder")
    parser.add_argument("suites", nargs="*", help="all by default; 'images' selects every image suite")
    parser.add_argument("--mode", help="arguments for the suites in place of the shortening ones: --mode='' "
                        "runs them in full")
    parser.add_argument("--timeout", type=float, default=7200, help="seconds per suite; default: %(default)s")
    parser.add_argument("--logs", type=Path, default=BUILD / "cts", help="default: %(default)s")
    arguments = parser.parse_intermixed_args()

    root = arguments.cts.resolve() / "test_conformance"
    if not root.is_dir():
        parser.error(f"{arguments.cts} holds no test_conformance folder")
    selected = [] if arguments.suites else list(suites)
    for wanted in arguments.suites:
        matching = [name for name in suites if wanted in (name, *name.split("/"))]
        if not matching:
            parser.error(f"there is no suite '{wanted}'; --help lists them")
        selected += matching
    arguments.logs.mkdir(parents=True, exist_ok=True)

    print("| Suite | Mode | Passed | Failed | Skipped | Seconds | What fails |")
    print("|---|---|--:|--:|--:|--:|---|", flush=True)
    clean = True
    for name in selected:
        program, *mode = suites[name]
        if arguments.mode is not None:
            mode = arguments.mode.split()
        start = time.monotonic()
        log = arguments.logs.resolve() / f"{Path(name).name}.log"
        outcome = run_suite(root / program, mode, log, arguments.timeout)
        counts = [len(outcome.tests(verdict)) for verdict in ("pass", "fail", "skip")]
        cells = [name, f"`{' '.join(mode)}`" if mode else "full", *counts, round(time.monotonic() - start),
                 ", ".join(outcome.problems())]
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
        clean = clean and not outcome.problems()
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
