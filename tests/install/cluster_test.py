import os
import re
import unittest

from support import BUILD, ProgramTest


@unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "two ranks need two processors")
class Cluster(ProgramTest):
    def test_ranks_keep_to_their_cores_and_share_a_cache(self):
        done = self.run_program(
            "mpirun", "--allow-run-as-root", "--mca", "btl", "self,vader",
            "--mca", "oob_tcp_if_include", "lo", "--tag-output",
            "-n", "2", "--use-hwthread-cpus", "--map-by", "slot:PE=1", "--bind-to", "hwthread",
            BUILD / "bin/tandem-cluster", POCL_CACHE_DIR=str(self.folder), POCL_DEBUG="cache",
            TANDEM_TUNE="0")  # either rank might store a verdict
        self.assertIn("82025 primes", done.stdout)
        processors = re.findall(r"rank \d: 1 compute units on processors (\d+)$", done.stdout, re.MULTILINE)
        self.assertEqual(len(set(processors)), 2, done.stdout)

        def cache_events(rank):
            return set(re.findall(rf",{rank}\]<stderr>.*\b(found|missing|stored):", done.stderr))

        self.assertIn("stored", cache_events(0))
        self.assertEqual(cache_events(1), {"found"})
