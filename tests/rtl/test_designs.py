"""The designs made from the examples and the test kernels, through Verilator and Yosys."""
import pathlib
import re
import subprocess
import sys
import tempfile
import unittest

import support


class DesignTest(unittest.TestCase):
    def setUp(self):
        self.scratch = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.scratch / "bitstream"


class LintTest(DesignTest):
    def test_no_warnings(self):
        support.generate(support.ALL_KERNELS, self.folder, "--sizing", "unlimited")
        support.lint(self.folder)


class SynthesisTest(DesignTest):
    def test_examples_elaborate_without_loops_or_undriven_wires(self):
        support.generate(support.EXAMPLES, self.folder, "--sizing", "estimate")
        subprocess.run(["yosys", "-qq", "-p", "read_verilog rtl/kernel_*.v; proc -noopt; check -assert"],
                       cwd=self.folder, check=True)

    def test_report_has_the_counts_of_yosys(self):
        result = support.tandem_cc([path for path in support.EXAMPLES if path.stem == "dot"], self.folder)
        self.assertRegex(result.stderr, r"Counting cells with Yosys: \d+ s, at [A-Z_]+\.")
        report = result.stdout
        self.assertIn("counted by Yosys", report)
        self.assertLess(float(re.search(r"longest path of ([\d.]+) ns", report).group(1)), 10)
        row = re.search(r"dot_product .* ns +1 +(\d+) +(\d+) +(\d+)", report)
        luts, flip_flops, dsps = map(int, row.groups())
        self.assertEqual(dsps, 4)  # 32 by 32 bits, in tiles of 25 by 18
        self.assertIn(luts, range(64, 600))
        self.assertIn(flip_flops, range(64, 600))
        self.assertGreaterEqual(float(re.search(r"Total .* ([\d.]+)\n", report).group(1)), 64)  # 256 KiB

    def test_small_pipelines_are_estimated_within_30_percent(self):
        names = ["crc", "fir", "grey", "polynomial"]
        files = [path for path in support.EXAMPLES if path.stem in names]
        estimated, counted = (support.generate(files, self.folder, "--sizing", how)
                              for how in ("estimate", "synthesis"))
        for name in names:
            guess, luts = (int(re.search(rf"{name} .* ns +\d+ +(\d+)", report).group(1))
                           for report in (estimated, counted))
            self.assertAlmostEqual(guess, luts, delta=0.3 * luts, msg=name)


class SimulationTest(DesignTest):
    def test_same_bits_as_the_cpu(self):
        files = [self.scratch / path.name for path in support.ALL_KERNELS]
        for original, copy in zip(support.ALL_KERNELS, files):
            copy.write_text(support.portable(original.read_text()))
        support.generate(files, self.folder, "--sizing", "unlimited")
        self.assertTrue(support.gives_the_cpus_bits(files, self.folder, seed=1))


class EngineTest(DesignTest):
    ROUGH = ["--fault", "stall=0.05", "--fault", "short=0.5", "--buffer-bytes", "256"]

    def test_same_bits_as_the_cpu(self):
        files = [support.HERE / "kernels/engines.cl", support.HERE / "kernels/habits.cl"]
        support.generate(files, self.folder, "--sizing", "unlimited", "--lanes", "2")
        support.lint(self.folder)
        self.assertTrue(support.gives_the_cpus_bits(files, self.folder, 1))
        self.assertTrue(support.gives_the_cpus_bits(files, self.folder, 2, *self.ROUGH))

    def test_long_rows_and_many_bins_keep_their_pace(self):
        for kernel in ("products", "nearest", "translate", "transpose", "count"):
            with self.subTest(kernel):
                support.generate([support.HERE / "kernels/rows.cl"], self.folder, "--sizing", "estimate",
                                 "--kernel", kernel)
                support.lint(self.folder)
                command = [sys.executable, "-B", support.HERE / "paces.py", f"Paces.test_{kernel}"]
                self.assertTrue(support.simulate(self.folder, command, CXXFLAGS="-O1"))

    def test_large_buffers_faults_and_runaways(self):
        support.generate([support.HERE / "kernels/large.cl"], self.folder, "--sizing", "unlimited",
                         "-b", "-cl-std=CL3.0", "--local-bytes", "65536")
        damage = ["--fault", "garbage=0.01", "--fault", "bad-request=0.02"]
        for case, options, timeout in (("Launches", [], 60000),
                                       ("Launches", [*self.ROUGH[:4]], 60000),
                                       ("SlowHost", ["--round-trip", "5000"], 60000),
                                       ("Runaway", [], 2000), ("Damage", damage, 2000)):
            with self.subTest(case=case, options=options):
                self.assertTrue(support.simulate(
                    self.folder, [sys.executable, "-B", support.HERE / "launches.py", case], *options,
                    CXXFLAGS="-O1", POCL_XILLYBUS0_PARAMETERS=f"timeout_ms={timeout}"))


if __name__ == "__main__":
    unittest.main()
