"""An ARM system under QEMU, with the tarball from scripts/cross installed in it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TANDEM_BUILD", SOURCE / "build"))
CROSS = SOURCE / "build" / "cross"


def output_of(*command, **settings):
    done = subprocess.run(list(map(str, command)), env=os.environ | settings, capture_output=True, text=True)
    if done.returncode:
        raise AssertionError(f"{command[0]} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


class Local(int):
    """An argument of that many bytes of local memory."""


class System:
    def __init__(self, name):
        self.scratch = tempfile.TemporaryDirectory(prefix="tandem-")
        self.folder = Path(self.scratch.name)
        self.root = self.folder / "root"
        self.programs = self.root / "usr/local/bin"
        self.build = CROSS / name / "build"
        self.unpacked = self.folder / f"tandem-{name}"
        self.processor = "cortex-a53" if name.startswith("arm64") else "cortex-a9"
        self.has_compiler = name.endswith("-full")
        # QEMU looks for absolute paths under the root first, but not where Tandem resolves its own.
        library = self.root / "usr/local/lib/libtandem.so"
        vendors = library if self.has_compiler else "/etc/OpenCL/vendors/tandem.icd"
        self.emulator = ["env", f"EMULATED_ROOT={self.root}", f"OCL_ICD_VENDORS={vendors}",
                         SOURCE / "tests/install/emulate", name]
        self.runner = None
        sysroot = CROSS / name / "sysroot"

        self.root.mkdir()
        (self.root / "lib").symlink_to(sysroot / "lib")
        output_of("tar", "-xf", CROSS / f"tandem-{name}.tar.gz", "-C", self.folder)
        output_of(self.unpacked / "install.sh", DESTDIR=str(self.root))

    def close(self):
        self.stop_runner()
        self.scratch.cleanup()

    def stop_runner(self):
        runner, self.runner = self.runner, None
        if runner:
            runner.communicate()
        return runner and runner.returncode

    def ask_runner(self, words):
        """One process serves many launches, since QEMU must translate the compiler anew for each."""
        complaints = self.folder / "complaints"
        if not self.runner:
            with complaints.open("w") as errors:
                self.runner = subprocess.Popen(
                    [*self.emulator, self.build / "bin/run-kernel"],
                    stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, text=True,
                    env=os.environ | {"POCL_DEBUG": "err", "POCL_KERNEL_CACHE": "0"})
        print(*words, sep="\t", file=self.runner.stdin, flush=True)
        printed = ""
        for line in self.runner.stdout:
            printed += line
            if line.endswith("\0\n"):
                return printed[:-2]
        raise AssertionError(f"run-kernel ended with {self.stop_runner()}:\n{complaints.read_text()}")

    def compile(self, source, options="", target=None):
        """Gives a program for launch(). A system with a compiler builds it there, unless it has a target."""
        path = Path(tempfile.mkdtemp(dir=self.folder)) / "k.cl"
        binary = path.with_suffix(".bin")
        path.write_text(source)
        if self.has_compiler and not target:
            path.with_suffix(".options").write_text(options)
            return path
        output_of(BUILD / "bin/tandem-cc", "-t", target or self.processor, f"--build-options=-w {options}",
                  path, "-o", binary, POCL_KERNEL_CACHE="0")
        return binary

    def launch(self, binary, global_size, local_size, *arguments, offset=()):
        """Changes the arrays among the arguments in place, and returns what the kernel printed."""
        def padded(sizes, filler):
            return [*sizes, filler, filler, filler][:3]

        words = padded(global_size, 1) + padded(local_size or [0], 1) + padded(offset, 0)
        files = [self.folder / f"argument{index}" for index in range(len(arguments))]
        for argument, file in zip(arguments, files):
            file.write_bytes(bytes(argument) if isinstance(argument, Local) else argument.tobytes())
            words += [{np.ndarray: "buffer", Local: "local"}.get(type(argument), "value"), file]
        options = binary.with_suffix(".options").read_text() if binary.suffix == ".cl" else ""
        printed = self.ask_runner([binary, f"-w {options}" if options else "", *words])
        for argument, file in zip(arguments, files):
            if isinstance(argument, np.ndarray):
                argument[...] = np.fromfile(file, argument.dtype).reshape(argument.shape)
        return printed


class SystemTest(unittest.TestCase):
    """TANDEM_SYSTEM names the system, if it is not xillinux."""

    name = os.environ.get("TANDEM_SYSTEM", "xillinux")

    @classmethod
    def setUpClass(cls):
        if not (CROSS / f"tandem-{cls.name}.tar.gz").exists():
            raise unittest.SkipTest(f"scripts/cross {cls.name} has made no tarball")
        cls.system = System(cls.name)
        cls.addClassCleanup(cls.system.close)
