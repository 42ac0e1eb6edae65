"""The tarball's programs under QEMU, and what they ask of the board."""

import re
import unittest

from emulated import BUILD, SystemTest, output_of
from support import rows

# The newest symbols of Ubuntu 16.04's libraries.
NEWEST = {"GLIBC": (2, 23), "LIBXML2": (2, 9, 1), "ZLIB": (1, 2, 7, 1), "OPENCL": (2, 0)}
ON_THE_BOARD = {"ld-linux-armhf.so.3", "libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0",
                "librt.so.1", "libOpenCL.so.1", "libxml2.so.2", "libz.so.1"}
xillinux_only = unittest.skipIf(SystemTest.name != "xillinux", "this is promised for Xillinux")


class Board(SystemTest):
    def emulate(self, program, *arguments, device="pthread"):
        simulator = [BUILD / "bin/tandem-sim", "--"] if device == "xillybus" else []
        return rows(output_of(*simulator, *self.system.emulator, self.system.programs / program, *arguments,
                              POCL_DEVICES=device))

    def test_the_experiment_passes_on_every_device(self):
        for device in "pthread", "basic", "xillybus":
            calls = self.emulate("host_app", "--runs", "2", device=device)
            self.assertEqual({call["device"].split("-")[0] for call in calls}, {device})

    def test_the_benchmark_gives_right_results(self):
        results = self.emulate("tandem-bench", "--check")
        self.assertEqual([result for result in results if result["status"] != "ok"], [])
        listed = output_of(*self.system.emulator, self.system.programs / "tandem-bench", "--list")
        self.assertEqual(len(results), len(listed.splitlines()))

    @xillinux_only
    def test_math_and_copies_come_from_the_c_library(self):
        library = self.system.root / "usr/local/lib/libtandem.so"
        imported = re.findall(r"U (\w+)@GLIBC", output_of("llvm-nm-22", "--dynamic", library))
        wanted = {"fma", "fmaf", "sqrt", "fmod", "memcpy", "memmove", "memset", "memcmp"}
        self.assertEqual(wanted - set(imported), set())

    @xillinux_only
    def test_nothing_is_needed_that_the_board_lacks(self):
        for file in "lib/libtandem.so", "bin/host_app", "bin/tandem-bench":
            path = self.system.root / "usr/local" / file
            facts = output_of("llvm-readelf-22", "--dynamic", "--version-info", path)
            self.assertLessEqual(set(re.findall(r"NEEDED.*\[(.*)\]", facts)), ON_THE_BOARD)
            self.assertNotRegex(facts, "RPATH|RUNPATH")
            versions = re.findall(r"Name: ([A-Z0-9]+)_([\d.]+) ", facts)
            self.assertIn("GLIBC", dict(versions))
            for library, version in versions:
                self.assertLessEqual(tuple(map(int, version.split("."))), NEWEST[library], file)

    @xillinux_only
    def test_the_runtime_is_small(self):
        stripped = self.system.folder / "stripped"
        output_of("llvm-strip-22", self.system.build / "libtandem-bare.so", "-o", stripped)
        self.assertLessEqual(stripped.stat().st_size, 344_000)


class Removal(SystemTest):
    def test_nothing_is_left(self):
        root = self.system.root
        icd = root / "etc/OpenCL/vendors/tandem.icd"
        self.assertEqual(icd.read_text(), "/usr/local/lib/libtandem.so\n")
        output_of(self.system.unpacked / "install.sh", "--remove", DESTDIR=str(root))
        left = [path for top in ("etc", "usr/local") for path in (root / top).rglob("*")]
        self.assertEqual([path for path in left if path.is_file() or "tandem" in path.name], [])
