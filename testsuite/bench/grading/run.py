#!/usr/bin/env python3
"""Times `uir-oracle grade` on the suite's render tests, beside one clang call for each.

The baseline asks for the C, builds it with a main() as the course's grader does, and starts the
result. It evaluates and compares nothing, so the ratios flatter it.
"""

import argparse
import os
import shlex
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

SUITE = Path(__file__).resolve().parents[2] / "conformance"
CFLAGS = "-std=c11 -O2 -ffp-contract=off -fsanitize=undefined -fsanitize-trap=undefined".split()
MAIN = "#include <math.h>\n#include <stdint.h>\n#include <stdio.h>\nint main(void) { return 0; }\n"
RUNS = {
    "course rules": ["--rules", "course", "--no-cache"],
    "strict rules": ["--no-cache"],
    "filling the cache": [],
    "resubmission": [],
}


def plain_render_tests(count: int) -> list[bytes]:
    """Evenly spaced, from those that print C for a valid draft program."""
    texts = [path.read_bytes() for path in sorted(SUITE.glob("week0[2-5]/*/*.uir"))]
    unwanted = (b"# dialect:", b"# rule:", b"url=")
    plain = [t for t in texts if t.startswith(b"# render\n") and not any(w in t for w in unwanted)]
    return plain[:: max(1, len(plain) // count)][:count]


def build_and_start(oracle: Path, main_file: Path, test: Path) -> None:
    kernel, program = test.with_suffix(".c"), test.with_suffix(".exe")
    kernel.write_bytes(subprocess.check_output([oracle, "render", test]))
    subprocess.check_call(["clang", *CFLAGS, kernel, main_file, "-o", program, "-lm"])
    subprocess.check_call([program])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("oracle", type=lambda path: Path(path).resolve())
    parser.add_argument("--tests", type=int, default=80)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "main.c").write_text(MAIN)
        (folder / "suite.json").write_text('{"roomy": true}')
        tests = []
        for number, text in enumerate(plain_render_tests(args.tests)):
            tests.append(folder / f"t{number}.uir")
            tests[-1].write_bytes(text)

        start = time.perf_counter()
        with ThreadPoolExecutor(args.jobs) as pool:
            list(pool.map(partial(build_and_start, args.oracle, folder / "main.c"), tests))
        baseline = time.perf_counter() - start
        print(f"{'baseline':18} {baseline / len(tests) * 1e3:7.1f} ms a test")

        grade = [args.oracle, "grade", "--compiler", shlex.quote(str(args.oracle)), "--no-record"]
        grade += ["--suite", folder, "--jobs", str(args.jobs)]
        for label, options in RUNS.items():
            start = time.perf_counter()
            subprocess.check_output(grade + options, env=os.environ | {"XDG_CACHE_HOME": name})
            seconds = time.perf_counter() - start
            print(f"{label:18} {seconds / len(tests) * 1e3:7.1f} ms a test {baseline / seconds:6.1f}x")


if __name__ == "__main__":
    main()
