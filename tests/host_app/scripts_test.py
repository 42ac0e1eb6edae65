import os

from support import SOURCE, ProgramTest, cells

REPORT = """echo '{"results": {"a": "pass", "b": "%s", "c": "skip"}}' >"$CL_CONFORMANCE_RESULTS_FILENAME"\n"""


class CtsTableTest(ProgramTest):
    def test_failures_and_crashes_are_named(self):
        self.write_program("test_conformance/api/test_api", REPORT % "pass")
        self.write_program("test_conformance/half/test_half", REPORT % "fail" + "exit 1")
        self.write_program("test_conformance/basic/test_basic", REPORT % "pass" + "kill -KILL $$")
        command = SOURCE / "scripts" / "cts.py", "--logs", self.folder, self.folder

        self.run_program(*command, "api")
        table = cells(self.run_program(*command, "api", "half", "basic", "SVM", status=1).stdout)
        self.assertEqual([row[:5] + row[6:] for row in table],
                         [["api", "full", "2", "0", "1", ""],
                          ["half", "`-w -[4096]`", "1", "1", "1", "b"],
                          ["basic", "full", "2", "0", "1", "crashed with signal 9"],
                          ["SVM", "full", "0", "0", "0", "not built"]])


class PackagesTest(ProgramTest):
    def install(self, absent, purposes):
        self.write_program("dpkg-query", f"case $4 in {absent}) echo absent;; *) echo installed;; esac")
        self.write_program("apt-get", 'echo "apt-get $*"')
        self.write_program("sudo", 'exec "$@"')
        return self.run_program("bash", "-euc", f'source "$0" && install_packages {purposes}',
                                SOURCE / "scripts" / "support" / "common.sh",
                                PATH=f"{self.folder}:{os.environ['PATH']}").stdout

    def test_only_what_is_missing_and_needed_is_installed(self):
        output = self.install("cmake|gnuplot-nox|shellcheck", "build run")
        self.assertIn("Installing missing packages: cmake gnuplot-nox\n", output)
        self.assertIn("install --yes --no-install-recommends cmake gnuplot-nox\n", output)

    def test_a_complete_machine_is_left_alone(self):
        self.assertEqual(self.install("shellcheck", "build run test"), "")
