"""Runs tandem-cc and tandem-sim from the PATH, as a user would."""
import ctypes
import os
import pathlib
import platform
import subprocess
import sys

HERE = pathlib.Path(__file__).resolve().parent
EXAMPLES = sorted((HERE.parents[1] / "xillybus-bitstream/examples").glob("*.cl"))
ALL_KERNELS = [*EXAMPLES, HERE / "kernels/features.cl", HERE / "kernels/builtins.cl"]


def tandem_cc(files, folder, *options, **how):
    return subprocess.run(["tandem-cc", "--target", "xillybus", *options, *files, "-o", folder],
                          capture_output=True, text=True, **how)


def generate(files, folder, *options):
    """Returns the report."""
    result = tandem_cc(files, folder, *options)
    assert result.returncode == 0, result.stderr
    return (pathlib.Path(folder) / "report.txt").read_text()


def lint(folder):
    subprocess.run(["verilator", "--lint-only", "-Wall", "--default-language", "1364-2005", "--top-module",
                    "tandem_top", *sorted(pathlib.Path(folder).glob("rtl/*.v"))], check=True)


def cycles(event):
    """CL_EVENT_DEVICE_CYCLES_TANDEM, which PyOpenCL does not know."""
    event.wait()
    count = ctypes.c_uint64()
    status = ctypes.CDLL("libOpenCL.so.1").clGetEventInfo(ctypes.c_void_p(event.int_ptr), 0x7E00,
                                                          ctypes.c_size_t(8), ctypes.byref(count), None)
    assert status == 0, status
    return count.value


def portable(source):
    """The logic fuses a * b + c. Where this CPU cannot, neither device is allowed to."""
    fuses = platform.machine() == "aarch64" or " fma " in pathlib.Path("/proc/cpuinfo").read_text()
    unfused = "#pragma OPENCL FP_CONTRACT OFF\n#define mad(a, b, c) ((a) * (b) + (c))\n"
    return source if fuses else unfused + source


def simulate(folder, command, *options, **settings):
    """Whether the command succeeds with the CPU and the design as its devices."""
    environment = {"CXXFLAGS": "-O0", **os.environ, "POCL_DEVICES": "pthread xillybus", **settings}
    return subprocess.run(["tandem-sim", "--bitstream", folder, *options, "--", *command],
                          env=environment).returncode == 0


def gives_the_cpus_bits(files, folder, seed, *options):
    return simulate(folder, [sys.executable, HERE / "compare.py", str(seed), *files], *options)
