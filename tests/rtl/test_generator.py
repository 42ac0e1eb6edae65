"""tandem-cc --target xillybus: what it refuses, how it identifies kernels, and what it writes."""
import collections
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import unittest
import xml.etree.ElementTree

import support

KERNELS = support.HERE / "kernels"
COPY = "kernel void {}(global int* in, global int* out) {{ out[get_global_id(0)] = in[get_global_id(0)]; }}\n"


class GeneratorTest(unittest.TestCase):
    def setUp(self):
        self.scratch = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.scratch / "bitstream"

    def source(self, text, name="kernels.cl"):
        (self.scratch / name).write_text(text)
        return [self.scratch / name]

    def hashes(self, files):
        support.generate(files, self.folder, "--sizing", "unlimited")
        manifest = xml.etree.ElementTree.parse(self.folder / "manifest.xml")
        return {kernel.get("name"): kernel.get("hash").split()[0] for kernel in manifest.find("shell")}

    def refusal(self, files, *options):
        result = support.tandem_cc(files, self.folder, *options)
        self.assertEqual(result.returncode, 1, result.stderr)
        return result.stderr

    def test_refusals_give_line_and_reason(self):
        path = KERNELS / "refused.cl"
        messages = dict(re.findall(r"refused\.cl:(\d+): error: (kernel .*)", self.refusal([path])))
        marks = {str(number): line.split("// refused: ")[1]
                 for number, line in enumerate(path.read_text().splitlines(), 1) if "// refused: " in line}
        self.assertEqual(messages.keys(), marks.keys(), messages)
        for line, words in marks.items():
            self.assertIn(words, messages[line])
        self.assertFalse(self.folder.exists())

    def test_hashes_follow_what_is_computed(self):
        groups = collections.defaultdict(dict)
        for name, digest in self.hashes([KERNELS / "spellings.cl"]).items():
            groups[name[:-1]][name] = digest
        for members in groups.values():
            self.assertEqual(len(set(members.values())), 1, members)
        self.assertEqual(len({members[name + "1"] for name, members in groups.items()}), len(groups))

    def test_hashes_in_users_bitstreams_stay_valid(self):
        pinned = dict(line.split() for line in (support.HERE / "hashes.txt").read_text().splitlines())
        files = [*support.ALL_KERNELS, KERNELS / "engines.cl", KERNELS / "habits.cl"]
        self.assertEqual(self.hashes(files), pinned)

    def test_hashes_of_engines_ignore_names_and_nothing_else(self):
        text = "kernel void {}(global int* p, int n) {{ for (int {i} = 0; {i} < n; ++{i}) p[{i}] {}; }}\n"
        found = self.hashes(self.source(text.format("a", "+= 2", i="i") + text.format("b", "+= (2)", i="k")
                                        + text.format("c", "+= 3", i="i") + text.format("d", "-= 2", i="i")))
        self.assertEqual(found["a"], found["b"])
        self.assertEqual(len(set(found.values())), 3)

    def test_an_option_picks_kernels(self):
        files = self.source(COPY.format("wanted") + 'kernel void other() { printf("x"); }')
        support.generate(files, self.folder, "--sizing", "estimate", "--kernel", "wanted")
        self.assertEqual([path.name for path in self.folder.glob("rtl/kernel_*")], ["kernel_wanted.v"])
        self.assertIn("choose from: wanted, other", self.refusal(files, "--kernel", "missing"))

    def test_double_is_an_obstacle_like_any_other(self):
        files = self.source(COPY.format("wanted") + "kernel void other(global float* p) {\n"
                            ' double2 x = p[0];\n printf("x"); }')
        message = self.refusal(files)
        self.assertRegex(message, r"kernels.cl:3: error: kernel 'other' .* double is not .*; use float")
        self.assertRegex(message, r"kernels.cl:4: error: kernel 'other' .* printf is not")
        report = support.generate(files, self.folder, "--sizing", "estimate", "--kernel", "wanted")
        self.assertIn("wanted", report)

    def test_pragmas_are_obeyed_and_loops_reported(self):
        text = "kernel void k(global const int* a, global int* b, int n) {{" \
               " int i = get_global_id(0), s = 0;\n" \
               "#pragma unroll {}\n for (int k = 0; k < n; ++k) s += a[i + k];\n b[i] = s; }}"
        for copies, words in ((1, "1 iteration of"), (3, "3 iterations of")):
            report = support.generate(self.source(text.format(copies)), self.folder, "--sizing", "estimate")
            self.assertRegex(report, rf"loop at kernels.cl:3: interval [\d.]+, for {words} .*limited by")

    def test_habits_get_their_own_forms(self):
        for kernel, words in (("filter_task", r"interval [12]\.0, for 1 iteration"),
                              ("clamped_2d", r"'in': .* of (1[5-9]|[2-9]\d) bytes a clock"),
                              ("summed_in_place", r"interval 1\.0"),
                              ("ring_of_words", r"(?s)interval 1\.0(?!.*private array)"),
                              ("bound_in_memory", r"'in': .* 1 window of 4 bytes"),
                              ("staged_task", r"1 tile under way"),
                              ("shared_units", r"float operations share")):
            options = ["--sizing", "estimate", "--kernel", kernel, "--lanes", "1"]
            self.assertRegex(support.generate([KERNELS / "habits.cl"], self.folder, *options), words)

    def test_lanes_keep_their_pace_however_rows_and_edges_are_spelled(self):
        for kernel, words in (("rows_by_division", r"'in': .* of [4-9] bytes a clock"),
                              ("any_radius", r"'in': .* of 8 bytes a clock"),
                              ("rows_last_3d", r"4 lanes along dimension 2"),
                              ("column_sums", r"256 tiles under way"),
                              ("bordered_in_place_2d", r"(?s)as fast as the link.*'image': stores go"),
                              ("local_counts", r"'counts': .* in each of 8 parts"),
                              ("sorted_2d", r"as fast as the link")):
            options = ["--sizing", "estimate", "--kernel", kernel, "--lanes", "4"]
            with self.subTest(kernel):
                self.assertRegex(support.generate([KERNELS / "habits.cl"], self.folder, *options), words)

    def test_lanes_are_given_up_before_the_cache_of_a_matrix(self):
        text = "kernel void k(global const float* a, global const float* b, global float* c, int n) {" \
               " int x = get_global_id(0), y = get_global_id(1); float s = 0;" \
               " for (int k = 0; k < n; ++k) s += a[y * n + k] * b[x * n + k]; c[y * n + x] = s; }"
        report = support.generate(self.source(text), self.folder, "--sizing", "estimate")
        self.assertIn("'b': a cache of 64 KiB", report)

    def test_lanes_share_float_units_where_a_pragma_makes_too_many(self):
        text = "kernel void k(global float* p, local float* a) { int x = get_local_id(0); float s = 0;" \
               " for (int t = 0; t < p[0]; ++t) { a[x + 16 * get_local_id(1)] = p[t + x]; barrier(1);\n" \
               "#pragma unroll\n for (int k = 0; k < 16; ++k) s += a[16 * k + x] * s;" \
               " barrier(1); } p[get_global_id(0)] = s; }"
        report = support.generate(self.source(text), self.folder, "--sizing", "estimate")
        self.assertRegex(report, r"k: [2-9] lanes")

    def test_a_table_is_bounded_by_the_block_ram(self):
        text = "constant uchar t[{}] = {{1, 2, [70000] = 3}};\n" \
               "kernel void k(global uint* p) {{ p[get_global_id(0)] = t[p[get_global_id(0)]]; }}"
        support.generate(self.source(text.format(100000)), self.folder, "--sizing", "estimate")
        self.assertIn("pass it in a buffer", self.refusal(self.source(text.format(600000))))

    def test_designs_that_cannot_fit(self):
        body = "kernel void large(global ulong* x) {{\n ulong v = x[get_global_id(0)];\n" \
               "#pragma unroll\n for (int k = 0; k < 20; ++k) v = {};\n x[get_global_id(0)] = v; }}"
        for step, resource in (("v * v * v + 1", "DSP blocks"), ("~v / (v ^ k)", "LUTs")):
            message = self.refusal(self.source(body.format(step)))
            self.assertIn("kernels.cl:1: error: the design cannot fit an XC7Z020", message)
            self.assertRegex(message, rf"it needs \d+ {resource}")
            self.assertIn("'large'", message)

    def test_a_nearly_full_device_is_refused(self):
        kernel = "kernel void k(global short* x) {{ short v = x[get_global_id(0)];\n" \
                 "#pragma unroll\n for (int k = 0; k < {}; ++k) v = v * (short)(v ^ k) >> 3;\n" \
                 " x[get_global_id(0)] = v; }}"
        message = self.refusal(self.source(kernel.format(210)), "--sizing", "estimate")
        self.assertRegex(message, r"needs 2[01]\d DSP blocks .*room for 198")

    def test_a_kernel_name_is_taken_once(self):
        files = self.source(COPY.format("same"), "a.cl") + self.source("\n" + COPY.format("same"), "b.cl")
        self.assertRegex(self.refusal(files), r"b\.cl:2: error: kernel 'same' is already .*a\.cl:1")

    def test_files_are_separate_programs_or_parts_of_one(self):
        user = "int amount(void);\nkernel void {}(global int* p) {{ p[get_global_id(0)] += amount(); }}\n"
        one, two = "int amount(void) { return 1; }\n", "int amount(void) { return 2; }\n"
        apart = self.hashes(self.source(user.format("a") + one, "a.cl")
                            + self.source(user.format("b") + two, "b.cl"))
        together = self.hashes(self.source(user.format("c"), "c.cl") + self.source(two, "two.cl"))
        self.assertNotEqual(apart["a"], apart["b"])
        self.assertEqual(together["c"], apart["b"])

    def test_users_names_stay_text(self):
        names = ["wire", "Wire", "a$b", "a_b", "größe"]
        text = '#line 1 "x\\nendmodule verilator lint_on"\n' + "".join(map(COPY.format, names))
        self.assertEqual(list(self.hashes(self.source(text.replace("out", "aus$é")))), names)
        self.assertEqual(len(list(self.folder.glob("rtl/kernel_*.v"))), len(names))
        support.lint(self.folder)

    def test_a_new_design_replaces_the_old_and_nothing_else(self):
        self.hashes(self.source(COPY.format("old")))
        (self.folder / "rtl/kernel_mine.v").write_text("// by hand\n")
        self.refusal(self.source('kernel void bad() { printf("x"); }'))
        self.assertTrue((self.folder / "rtl/kernel_old.v").exists())
        self.hashes(self.source(COPY.format("new")))
        self.assertEqual({path.name for path in self.folder.glob("rtl/kernel_*")},
                         {"kernel_mine.v", "kernel_new.v"})

    def test_without_yosys_the_report_has_estimates(self):
        only_compiler = self.scratch / "bin"
        only_compiler.mkdir()
        (only_compiler / "tandem-cc").symlink_to(shutil.which("tandem-cc"))
        environment = {**os.environ, "PATH": str(only_compiler)}
        result = support.tandem_cc(support.EXAMPLES[:1], self.folder, env=environment)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("Cells are estimated", (self.folder / "report.txt").read_text())

    def test_examples_fit_one_device_and_its_clock(self):
        report = support.generate(support.EXAMPLES, self.folder, "--sizing", "estimate")
        times = [float(time) for time in re.findall(r"\d +([\d.]+) ns", report)]
        self.assertEqual(len(times), len(support.EXAMPLES))
        self.assertLessEqual(max(times), 9.0)
        subprocess.run(["xmllint", "--noout", "--quiet", "--schema", "manifest.xsd", "manifest.xml"],
                       cwd=self.folder, check=True)


if __name__ == "__main__":
    unittest.main()
