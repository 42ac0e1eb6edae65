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
PROCESSORS = {"xillinux": ("arm", "cortex-a9"), "armhf": ("arm", "cortex-a9"),
              "arm64": ("aarch64", "cortex-a53")}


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
        architecture, self.processor = PROCESSORS[name]
        # QEMU looks for absolute paths under the root first. Its default processor has more instructions.
        self.emulator = [f"qemu-{architecture}", "-cpu", self.processor, "-L", self.root]
        # The loader must be told the file, since QEMU cannot list a folder on ext4 for a 32-bit program.
        self.emulator += ["-E", "OCL_ICD_VENDORS=/etc/OpenCL/vendors/tandem.icd"]
        sysroot = CROSS / name / "sysroot"
        libraries = [*sysroot.glob("lib/*-linux-gnu*"), *sysroot.glob("usr/lib/*-linux-gnu*")]
        self.emulator += ["-E", "LD_LIBRARY_PATH=" + ":".join(map(str, libraries))]

        self.root.mkdir()
        (self.root / "lib").symlink_to(sysroot / "lib")
        output_of("tar", "-xf", CROSS / f"tandem-{name}.tar.gz", "-C", self.folder)
        output_of(self.unpacked / "install.sh", DESTDIR=str(self.root))

    def compile(self, source, options="", target=None):
        path = Path(tempfile.mkdtemp(dir=self.folder)) / "k.cl"
        binary = path.with_suffix(".bin")
        path.write_text(source)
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
        printed = output_of(*self.emulator, self.build / "bin/run-kernel", binary, *words, POCL_DEBUG="err")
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
        cls.addClassCleanup(cls.system.scratch.cleanup)
