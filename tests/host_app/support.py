"""What the tests of the host programs and scripts share."""

import csv
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TANDEM_BUILD"])


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def cells(markdown):
    return [[cell.strip(" *") for cell in line.split("|")[1:-1]] for line in markdown.splitlines()[2:]]


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="tandem test ")))

    def run_program(self, *command, status=0, **settings):
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def write_program(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("#!/bin/sh\n" + text)
        path.chmod(0o755)
        return path

    def assert_picture(self, path):
        self.assertEqual(path.read_bytes()[:4], b"\x89PNG")
