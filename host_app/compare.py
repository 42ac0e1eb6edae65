#!/usr/bin/env python3
"""Runs tandem-bench on several OpenCL platforms in alternation, and writes a table and a chart.

The first platform is the subject and the others are its peers. Each figure is the best of all rounds.
"""

import argparse
import csv
import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build"


@dataclass
class Platform:
    name: str
    environment: dict[str, str]
    best: dict[str, float] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)

    def value(self, name: str) -> float | None:
        """One wrong result in any round voids the figure."""
        return None if name in self.faults else self.best.get(name)

    def cell(self, name: str) -> str:
        value = self.value(name)
        return self.faults.get(name, "failed") if value is None else f"{value:.4g} {self.units[name]}"

    def run(self, command: list[str], timeout: float) -> list[str]:
        """Records the rows that the command prints, and returns their names."""
        try:
            output = subprocess.run(command, env=os.environ | self.environment, stdout=subprocess.PIPE,
                                    timeout=timeout).stdout
        except subprocess.TimeoutExpired as late:
            output = late.stdout or b""
        rows = list(csv.DictReader(output.decode().splitlines()))
        for row in rows:
            name = row["name"]
            if row["status"] == "ok":
                self.best[name] = min(float(row["value"]), self.best.get(name, float("inf")))
                self.units[name] = row["unit"]
            else:
                self.faults[name] = row["status"]
        return [row["name"] for row in rows]

    def run_kernels(self, command: list[str], kernels: list[str], timeout: float) -> None:
        """Goes on after a kernel that crashes or hangs."""
        remaining = [name for name in kernels if name not in self.faults]
        while remaining:
            reported = self.run(command + remaining, timeout)
            remaining = [name for name in remaining if name not in reported]
            if remaining:
                self.faults[remaining.pop(0)] = "crashed"


def speedup(subject: Platform, peers: list[Platform], name: str) -> float | None:
    """The best of the peers' figures over the subject's."""
    ours = subject.value(name)
    theirs = [value for peer in peers if (value := peer.value(name)) is not None]
    return min(theirs) / ours if ours and theirs else None


def markdown(rows: list[list[str]]) -> str:
    cells = [[cell.replace("|", "\\|") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]])
    return "".join(
        "| " + " | ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) + " |\n"
        for row in cells)


def table(title: str, platforms: list[Platform], names: list[str], summarise: bool) -> str:
    subject, *peers = platforms
    rivals = [(peer.name, [peer]) for peer in peers] + ([("best peer", peers)] if len(peers) > 1 else [])
    ratios = [[speedup(subject, group, name) for name in names] for _, group in rivals]

    rows = [[title, *(platform.name for platform in platforms),
             *(f"{name} / {subject.name}" for name, _ in rivals)]]
    for i, name in enumerate(names):
        rows.append([name, *(platform.cell(name) for platform in platforms),
                     *("" if column[i] is None else f"{column[i]:.2f}" for column in ratios)])
    if summarise and peers:
        known = [[ratio for ratio in column if ratio is not None] for column in ratios]
        blanks = [""] * len(platforms)
        rows.append(["**geometric mean**", *blanks,
                     *(f"{geometric_mean(c):.2f}" if c else "" for c in known)])
        rows.append(["**lowest**", *blanks, *(f"{min(c):.2f}" if c else "" for c in known)])
        rows.append(["**kernels compared**", *blanks, *(str(len(c)) for c in known)])
    return markdown(rows)


def draw_chart(platforms: list[Platform], kernels: list[str], directory: Path) -> None:
    subject, *peers = platforms
    ranked = sorted((ratio, name) for name in kernels if (ratio := speedup(subject, peers, name)) is not None)
    if not ranked:
        return
    with (directory / "speedups.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["kernel", "best peer", *(peer.name for peer in peers)])
        for ratio, name in ranked:
            writer.writerow([name, ratio, *(speedup(subject, [peer], name) or "NaN" for peer in peers)])
    script = HERE / "bench" / "speedups.gnuplot"
    subprocess.run(["gnuplot", "-c", script, str(len(ranked)), str(len(peers))], cwd=directory, check=True)


def parse_arguments() -> tuple[argparse.Namespace, list[Platform]]:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platforms", nargs="+", metavar="NAME=VENDORS",
                        help="a label, and the OCL_ICD_VENDORS that selects the platform")
    parser.add_argument("--env", nargs=2, action="append", default=[], metavar=("NAME", "VARIABLE=VALUE"),
                        help="a setting for one platform")
    parser.add_argument("--only", nargs="+", default=[], metavar="KERNEL", help="kernels or families to run")
    parser.add_argument("--measure", choices=["kernels", "latency", "all"],
                        help="default: all, or kernels with --only")
    parser.add_argument("--small", action="store_true", help="time small sizes, for slow platforms")
    parser.add_argument("--large", action="store_true", help="time sizes that fill a GPU, and transfers")
    parser.add_argument("--rounds", type=int, default=3, help="default: %(default)s")
    parser.add_argument("--seconds", type=float, default=0.05, help="per figure; default: %(default)s")
    parser.add_argument("--timeout", type=float, default=300, help="per process; default: %(default)s")
    parser.add_argument("--bench", type=Path, default=BUILD / "bin/tandem-bench", help="default: %(default)s")
    parser.add_argument("--out", type=Path, default=BUILD / "benchmark", help="default: %(default)s")
    arguments = parser.parse_args()
    arguments.measure = arguments.measure or ("kernels" if arguments.only else "all")
    if not arguments.bench.is_file():
        parser.error(f"{arguments.bench} is missing; run scripts/build")

    platforms: dict[str, Platform] = {}
    for text in arguments.platforms:
        name, _, vendors = text.partition("=")
        if not vendors or not Path(vendors).exists() or name in platforms:
            parser.error(f"'{text}' is not a new name, '=' and the path of an .icd file or its folder")
        platforms[name] = Platform(name, {"OCL_ICD_VENDORS": str(Path(vendors).resolve())})
    for name, setting in arguments.env:
        variable, equals, value = setting.partition("=")
        if name not in platforms or not equals:
            parser.error(f"--env {name} {setting}: expected a platform's label, then VARIABLE=VALUE")
        platforms[name].environment[variable] = value
    return arguments, list(platforms.values())


def main() -> int:
    arguments, platforms = parse_arguments()
    bench = [str(arguments.bench.resolve()), "--seconds", str(arguments.seconds)]
    bench += ["--small"] * arguments.small + ["--large"] * arguments.large
    listing = subprocess.run([*bench, "--list", *arguments.only], stdout=subprocess.PIPE, text=True)
    if listing.returncode != 0:
        return listing.returncode
    kernels = listing.stdout.split()[1::2] if arguments.measure != "latency" else []

    latencies: dict[str, None] = {}
    for number in range(1, arguments.rounds + 1):
        for platform in platforms:
            print(f"Round {number} of {arguments.rounds}: {platform.name}", file=sys.stderr)
            platform.run_kernels(bench, kernels, arguments.timeout)
            if arguments.measure != "kernels":
                latencies |= dict.fromkeys(platform.run([*bench, "--latency"], arguments.timeout))

    tables = [table(title, platforms, names, summarise=names is kernels)
              for title, names in [("Kernel", kernels), ("Latency and memory", list(latencies))] if names]
    arguments.out.mkdir(parents=True, exist_ok=True)
    (arguments.out / "table.md").write_text("\n".join(tables))
    draw_chart(platforms, kernels, arguments.out)
    print(*tables, f"Written to {arguments.out}", sep="\n")

    subject = platforms[0]
    missing = [name for name in [*kernels, *latencies]
               if subject.value(name) is None and subject.faults.get(name) != "unsupported"]
    return 1 if missing or not subject.best else 0


if __name__ == "__main__":
    sys.exit(main())
