#!/usr/bin/env python3
"""Times `uir-oracle eval` against plain C at clang -O2, as whole processes, and compares their bits."""
import argparse
import array
import hashlib
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from script import Script
from workloads import PRELUDE, WORKLOADS, Workload


def prepare(workload: Workload, folder: Path) -> None:
    script = Script(workload.dtype)
    body = workload.write(script)
    dice = random.Random(workload.name)
    buffers = [f"%out = buffer {script.output_size} dtype={script.dtype} slot=0"]
    arrays, reads = [f"static T out[{script.output_size}];"], []
    for name, size in script.inputs.items():
        if script.dtype == "f32":
            data = array.array("f", [2 * dice.random() - 1 for _ in range(size)]).tobytes()
        else:
            data = array.array("i", dice.choices(range(-99, 100), k=size)).tobytes()
        (folder / name).write_bytes(data)
        buffers.append(f"%{name} = buffer {size} dtype={script.dtype} slot={len(buffers)} "
                       f"url={name} sha256={hashlib.sha256(data).hexdigest()}")
        arrays.append(f"static T {name}[{size}];")
        reads.append(f'if (fread({name}, sizeof {name}, 1, fopen("{name}", "rb")) != 1) return 1;')
    (folder / "program.uir").write_text("\n".join([*buffers, *script.lines, ""]))
    (folder / "plain.c").write_text("\n".join([
        "#include <stdio.h>", "#include <string.h>",
        f"typedef {'float' if script.dtype == 'f32' else 'int'} T;", PRELUDE, *arrays,
        "int main(void) {", *reads, body,
        'return fwrite(out, sizeof out, 1, fopen("expected", "wb")) != 1; }']))
    subprocess.run(["clang", "-O2", "-w", "-ffp-contract=off", "-o", "plain", "plain.c"], cwd=folder, check=True)


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("oracle", type=Path)
    parser.add_argument("-k", default="", metavar="TEXT", help="only workloads whose name or kind has this")
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the programs here")
    args = parser.parse_args()
    clock = processor_seconds if args.cpu else time.perf_counter
    commands = [["./plain"], [str(args.oracle.resolve()), "eval", "program.uir", "--out", "ours"]]

    def seconds(command: list[str], folder: Path) -> float:
        start = clock()
        subprocess.run(command, cwd=folder, check=True)
        return clock() - start

    speedups: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for workload in WORKLOADS:
            if args.k not in workload.name and args.k != workload.kind:
                continue
            folder = (args.keep or Path(scratch)) / workload.name
            folder.mkdir(parents=True, exist_ok=True)
            prepare(workload, folder)
            plain, ours = (min(seconds(command, folder) for _ in range(3)) for command in commands)
            if (folder / "expected").read_bytes() != (folder / "ours/0.bin").read_bytes():
                print(f"{workload.name}: the bits differ")
                return 1
            speedups[workload.kind].append(plain / ours)
            print(f"{workload.kind:7}{workload.name:19}C {plain * 1000:6.1f} ms   "
                  f"eval {ours * 1000:6.1f} ms   {plain / ours:5.2f}x", flush=True)
    for kind, ratios in speedups.items():
        print(f"{kind}: {statistics.geometric_mean(ratios):.2f}x the speed of plain C")
    return 0


if __name__ == "__main__":
    sys.exit(main())
