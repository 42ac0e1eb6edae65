import re

from support import BUILD, SOURCE, ProgramTest, cells, rows

BENCH = BUILD / "bin" / "tandem-bench"
COMPARE = SOURCE / "host_app" / "compare.py"
KERNELS = SOURCE / "host_app" / "bench" / "kernels"


def statuses(done):
    return {row["name"]: row["status"] for row in rows(done.stdout)}


class BenchmarkTest(ProgramTest):
    def spoiled(self, family, old, new):
        source = (KERNELS / f"{family}.cl").read_text()
        self.assertIn(old, source)
        (self.folder / f"{family}.cl").write_text(source.replace(old, new))
        return BENCH, "--check", "--kernels", self.folder

    def test_every_kernel_of_every_file_is_right(self):
        sources = "".join(path.read_text() for path in KERNELS.glob("*.cl"))
        kernels = re.findall(r"^(?:kernel )?void (\w+)\(", sources, re.MULTILINE)
        self.assertEqual(statuses(self.run_program(BENCH, "--check")), dict.fromkeys(kernels, "ok"))

    def test_a_missing_store_is_reported(self):
        command = self.spoiled("streaming", "y < height) out", "y < height && x > 0) out")
        done = self.run_program(*command, "transpose_naive", "saxpy", status=1)
        self.assertEqual(statuses(done), {"saxpy": "ok", "transpose_naive": "wrong"})
        self.assertIn("45 of 3150 elements differ", done.stderr)

    def test_nan_is_within_no_tolerance(self):
        done = self.run_program(*self.spoiled("streaming", "scalar * c[i]", "NAN"), "stream_triad", status=1)
        self.assertEqual(statuses(done), {"stream_triad": "wrong"})

    def test_a_build_error_shows_the_log(self):
        done = self.run_program(*self.spoiled("dense", "float sum", "flaot sum"), "syrk", status=1)
        self.assertEqual(statuses(done), {"syrk": "failed"})
        self.assertIn("flaot", done.stderr)

    def test_an_unknown_name_is_refused(self):
        self.assertIn("'gemm'", self.run_program(BENCH, "gemm", status=1).stderr)

    def test_an_unknown_platform_lists_the_known(self):
        self.assertIn("Tandem", self.run_program(BENCH, "--platform", "Nowhere", status=1).stderr)

    def test_a_comparison_has_every_figure(self):
        icd = BUILD / "icd"
        table = self.run_program(COMPARE, f"many={icd}", f"one={icd}", "--env", "one", "POCL_DEVICES=basic",
                                 "--only", "collatz", "--measure", "all", "--rounds", "1", "--seconds", "0",
                                 "--bench", BENCH, "--out", self.folder).stdout
        figures = re.findall(r"\| +[\d.]+ (ms|us|MiB) \| +[\d.]+ \1 \| +\d+\.\d\d \|", table)
        self.assertEqual(figures, ["ms"] * 4 + ["us"] * 4 + ["MiB"])
        self.assert_picture(self.folder / "speedups.png")


class ComparisonTest(ProgramTest):
    """The arithmetic of the table, over a benchmark whose figures are given."""

    def compare(self, status, **figures):
        bench = self.write_program("bench", """
            shift 2
            if [ "$1" = --list ]; then echo "family a family b"; exit; fi
            echo name,status,value,unit
            for name; do
              value=$(printenv "$name")
              case $value in
                crash) exit 139 ;;
                wrong) echo "$name,wrong,," ;;
                *) echo "$name,ok,$value,ms" ;;
              esac
            done""")
        command = [COMPARE, *(f"{name}={self.folder}" for name in figures), "--measure", "kernels"]
        for name, (a, b) in figures.items():
            command += ["--env", name, f"a={a}", "--env", name, f"b={b}"]
        self.run_program(*command, "--bench", bench, "--out", self.folder, status=status)
        return {row[0]: row[1:] for row in cells((self.folder / "table.md").read_text())}

    def test_ratios_are_to_each_peer_and_to_the_better(self):
        table = self.compare(0, ours=(1, 2), x=(2, 64), y=(9, 16))
        self.assertEqual(table["a"][3:], ["2.00", "9.00", "2.00"])
        self.assertEqual(table["b"][3:], ["32.00", "8.00", "8.00"])
        self.assertEqual(table["geometric mean"][3:], ["8.00", "8.49", "4.00"])

    def test_a_wrong_or_crashed_kernel_has_no_ratio(self):
        table = self.compare(1, ours=("crash", 2), x=(1, "wrong"), y=(1, 6))
        self.assertEqual(table["a"], ["crashed", "1 ms", "1 ms", "", "", ""])
        self.assertEqual(table["b"], ["2 ms", "wrong", "6 ms", "", "3.00", "3.00"])
