from support import BUILD, SOURCE, ProgramTest, rows

HOST_APP = BUILD / "bin" / "host_app"
SIZES = [1024, 2048, 4096, 8192, 12288, 16384]


class ExperimentTest(ProgramTest):
    def test_the_sweep_measures_both_devices_and_draws(self):
        self.run_program(SOURCE / "host_app" / "run.sh", "--build", BUILD, "--out", self.folder)
        table = rows((self.folder / "experiment.csv").read_text())
        for call in "clEnqueueWriteBuffer", "clEnqueueReadBuffer":
            self.assert_picture(self.folder / f"{call}.png")
            measured = [row for row in table if row["call"] == call]
            self.assertEqual([int(row["words"]) for row in measured], SIZES + SIZES)
            for row in measured:
                self.assertEqual(row["runs"], "10")
                least, mean, most = (float(row[name]) for name in ("wall_min_us", "wall_us", "wall_max_us"))
                self.assertTrue(0 < least <= mean <= most)
            for row in measured[:len(SIZES)]:
                self.assertEqual(row["device_cycles"], "")
            for row in measured[len(SIZES):]:
                self.assertIn("simulated", row["device"])
                # The link carries at most one word a cycle.
                self.assertGreaterEqual(float(row["device_cycles"]), int(row["words"]))

    def test_sizes_and_runs_can_be_chosen(self):
        done = self.run_program(HOST_APP, "--words", "1", "777", "--runs", "3", POCL_DEVICES="basic")
        self.assertIn(f"all {3 * 778} words are right", done.stderr)
        launches = [row for row in rows(done.stdout) if row["call"] == "clEnqueueNDRangeKernel"]
        self.assertEqual([(row["words"], row["runs"]) for row in launches], [("1", "3"), ("777", "3")])

    def test_no_device_gives_a_reason_and_no_rows(self):
        done = self.run_program(HOST_APP, status=1, POCL_DEVICES="")
        self.assertIn("Tandem (0 devices)", done.stderr)
        self.assertEqual(done.stdout, "")
