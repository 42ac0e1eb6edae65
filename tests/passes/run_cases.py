#!/usr/bin/python3
"""Runs the IR cases of a file through opt and FileCheck. docs/testing.md describes the format."""
import argparse
import pathlib
import re
import subprocess
import sys
import tempfile

FOLDER = pathlib.Path(__file__).parent


def run(command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def directives(text, name):
    return re.findall(rf"^; {name}: (.*)$", text, re.MULTILINE)


def cases_in(path):
    """Each paragraph but the first, which they all share, with the number of its first line."""
    head, *paragraphs = path.read_text().split("\n\n")
    line = head.count("\n") + 3
    for paragraph in paragraphs:
        yield line, head + "\n" * (line - 1 - head.count("\n")) + paragraph + "\n"
        line += paragraph.count("\n") + 2


def with_declarations(case):
    used = set(re.findall(r"@[\w.]+", re.sub(r";.*", "", case)))
    known = re.findall(r"^(declare .*?(@[\w.]+).*\n)", (FOLDER / "declarations.ll").read_text(), re.MULTILINE)
    return case + "".join(line for line, name in known if name in used)


class Tools:
    def __init__(self, options):
        self.options = options

    def opt(self, passes, module, output="-S"):
        options = self.options
        return run([options.opt, f"-load-pass-plugin={options.plugin}", f"-passes={passes}", output], module)

    def file_check(self, case, output):
        """What it complains of, if anything."""
        forbidden = [f"--implicit-check-not={each}" for each in directives(case, "NOWHERE")]
        # A declaration stays behind when its calls are gone.
        code = re.sub(r"^(declare .*@(llvm|tandem|_).*|; Function Attrs.*)\n", "", output, flags=re.MULTILINE)
        with tempfile.NamedTemporaryFile("w", suffix=".ll") as checks:
            checks.write(case)
            checks.flush()
            result = run([self.options.file_check, checks.name, *forbidden], code)
        return result.stderr or "FileCheck failed" if result.returncode else ""

    def problem_of(self, case):
        module = with_declarations(case)
        before = self.opt("verify", module)
        after = self.opt(directives(case, "PASSES")[-1], module)
        if before.returncode or after.returncode:
            return before.stderr or after.stderr or "opt failed"
        if "\n; UNCHANGED\n" in case:
            return "" if after.stdout == before.stdout else "The IR changed to:\n" + after.stdout
        if not self.file_check(case, before.stdout):
            return "The checks hold even without the passes."
        return self.file_check(case, after.stdout)


def run_file(tools, path):
    problems = [(line, tools.problem_of(case)) for line, case in cases_in(path)]
    return [f"{path}:{line}: {text}" for line, text in problems if text] if problems else [f"{path} is empty"]


def find_untested(tools):
    """A stretch of the pipeline is a case for the passes at its ends alone."""
    names = tools.opt("tandem-list", "", "-disable-output").stdout.split()
    tested = {name for path in FOLDER.glob("*/*.ll") for _, case in cases_in(path)
              for name in re.split(r",|tandem-|\.\.", directives(case, "PASSES")[-1])}
    return [f"no case runs {name}" for name in names if name not in tested] if names else ["no passes"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opt", default="opt-22")
    parser.add_argument("--file-check", default="FileCheck-22")
    parser.add_argument("--plugin", default="build/lib/libtandem-passes.so")
    parser.add_argument("files", nargs="*", type=pathlib.Path, help="none checks that each pass has a case")
    options = parser.parse_args()
    tools = Tools(options)
    problems = [each for path in options.files for each in run_file(tools, path)]
    sys.exit("\n".join(problems if options.files else find_untested(tools)) or None)


if __name__ == "__main__":
    main()
