"""A host program that builds from source, on the board's runtime under QEMU."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from emulated import BUILD, SystemTest

POLY = """__kernel void poly(__global uint* input, __global uint* output) {
  int i = get_global_id(0);
  output[i] = FACTOR * input[i];
}
"""
SUM = sum(range(1000))


class FromSource(SystemTest):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=self.system.folder))
        (self.folder / "poly.cl").write_text(POLY)
        self.settings = {"PATH": f"{BUILD}/bin:{os.environ['PATH']}", "TANDEM_PROGRAM_PATH": "programs"}

    def shell(self, *command):
        return subprocess.run(list(map(str, command)), cwd=self.folder, env=os.environ | self.settings,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout

    def host(self, devices, options, *board):
        self.settings["POCL_DEVICES"] = devices
        simulator = ["tandem-sim", "--files", "pipes", *board, "--"] if "xillybus" in devices else []
        program = self.system.build / "bin/from-source"
        return self.shell(*simulator, *self.system.emulator, program, "poly.cl", options)

    def assert_sums(self, printed, factor, *devices):
        self.assertEqual(re.sub(r"-.* ", " ", printed), "".join(f"{d} {factor * SUM}\n" for d in devices))

    def test_the_logs_of_a_miss_lead_to_results_on_both_devices(self):
        printed = self.host("pthread xillybus", "-D FACTOR=2")
        self.assertIn("error -3\n", printed)
        commands = re.findall(r"^  (tandem-cc --target (\S+) .*)", printed, re.MULTILINE)
        self.assertEqual([target for _, target in commands], [self.system.processor, "xillybus"])
        self.assertEqual(self.shell("sh", "-c", commands[0][0]), "")
        self.assert_sums(self.host("pthread basic", "-DFACTOR=2"), 2, "pthread", "basic")
        self.assertRegex(self.host("pthread xillybus", "-DFACTOR=2"), "(?s)another target.*error -3\n")

        # The default bitstream computes the same.
        self.shell("sh", "-c", commands[1][0] + " --sizing estimate")
        (self.folder / "poly.cl").write_bytes(POLY.replace("\n", "\r\n").encode("utf-8-sig"))
        self.assert_sums(self.host("pthread xillybus", "-I. -w -DFACTOR=2"), 2, "pthread", "xillybus")
        self.assertIn("error -3\n", self.host("pthread xillybus", "-DFACTOR=3"))

    def test_a_bitstreams_folder_serves_only_with_its_logic(self):
        self.shell("tandem-cc", "-t", "xillybus", "--sizing=estimate", "-b-DFACTOR=3", "poly.cl", "-o", "b")
        self.settings["TANDEM_PROGRAM_PATH"] = "b"
        self.assert_sums(self.host("xillybus", "-DFACTOR=3", "--bitstream", "b"), 3, "xillybus")
        self.assertRegex(self.host("xillybus", "-DFACTOR=3"), "(?s)does not hold the kernel.*error -11\n")

    def test_the_installation_has_a_folder_of_programs(self):
        del self.settings["TANDEM_PROGRAM_PATH"]
        programs = self.system.root / "usr/local/share/tandem/programs"
        programs.mkdir()
        shutil.copy(self.system.compile(POLY, "-DFACTOR=5"), programs)
        self.assert_sums(self.host("pthread", "-DFACTOR=5"), 5, "pthread")
