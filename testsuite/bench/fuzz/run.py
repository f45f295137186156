#!/usr/bin/env python3
"""Measures `uir-oracle fuzz` on the planted bugs."""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

GOAL_SHARE = 0.95
GOAL_STATEMENTS = 10


def fuzz(programs: Path, compiler: str, *options: object) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as out:
        command = [programs / "uir-oracle", "fuzz", "--json", "--out", out, "--compiler", compiler]
        done = subprocess.run([*command, *map(str, options)], capture_output=True, text=True)
    if not done.stdout:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def search(options: argparse.Namespace, compiler: str, *syllabus: str) -> dict[str, Any]:
    """Under --cpu, short runs follow each other until the processor time is spent."""
    arguments = [options.programs, compiler, *syllabus, "--fail-fast", "--seed"]
    if not options.cpu:
        return fuzz(*arguments, options.seed, "--seconds", options.seconds)
    start = processor_seconds()
    programs = 0
    while True:
        report = fuzz(*arguments, options.seed + programs, "--count", 200)
        report["programs"] = programs = programs + report["programs"]
        spent = processor_seconds() - start
        for finding in report["findings"]:
            finding["seconds"] = spent
        if report["findings"] or spent >= options.seconds:
            return report


def planted_bugs(options: argparse.Namespace) -> bool:
    """The fuzzer is told each bug's week and dialect, as a student would tell it, and no more."""
    faulty = options.programs / "uir-faulty"
    listed = subprocess.check_output([faulty, "--list"], text=True).splitlines()
    bugs = [line.split()[:4] for line in listed]
    bugs = [bug for bug in bugs if bug[1] != "render-cuda"]
    bugs = [bug for bug in bugs if not options.bugs or bug[0] in options.bugs]
    times, sizes = [], []
    for name, subcommand, week, dialect in bugs:
        report = search(options, f"{faulty} {name}", "--week", week, "--dialect", dialect)
        result = f"MISSED in {report['programs']} programs"
        for finding in report["findings"]:
            result = (f"{finding['seconds']:5.1f} s {report['programs']:5} programs "
                      f"{finding['statements']:3} statements  {finding['result']['cause']}")
            times.append(finding["seconds"])
            sizes.append(finding["statements"])
        print(f"{name:38} {subcommand:8} {result}", flush=True)
    if not sizes:
        return False
    print(f"found {len(sizes)} of {len(bugs)}, in a median of {statistics.median(times):.1f} s; "
          f"reduced to a median of {statistics.median(sizes)} statements, at most {max(sizes)}")
    return len(sizes) >= GOAL_SHARE * len(bugs) and statistics.median(sizes) <= GOAL_STATEMENTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder with uir-oracle and uir-faulty")
    parser.add_argument("bugs", nargs="*", help="only these")
    parser.add_argument("--seconds", type=float, default=30, help="for each bug")
    parser.add_argument("--cpu", action="store_true",
                        help="count processor time, reduction included, as on a busy machine")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    met = planted_bugs(options)
    print(f"{processor_seconds():.0f} s of processor time")
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
