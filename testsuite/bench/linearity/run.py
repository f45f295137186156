#!/usr/bin/env python3
"""Shows how the time and memory of `uir-oracle run` grow with the length of a program.

Each shape of program runs at two lengths, first without its asserts, which only reads and checks it,
and then with them. Growth is the cost of a statement in the long program over that in the short one:
1 is linear, and 10 would be quadratic.
"""
import argparse
import os
import resource
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

SHORT, LONG = 50_000, 500_000
WORST_GROWTH = 3


def chain_of_adds(length: int) -> Iterator[str]:
    yield "%x0 = const 0"
    for k in range(length):
        yield f"%x{k + 1} = add %x{k} 1"
    yield f"%ok = assert %x{length} {length}"


def chain_of_tensor_adds(length: int) -> Iterator[str]:
    yield "%x0 = stack 1 2 3 4"
    for k in range(length):
        yield f"%x{k + 1} = add %x{k} %x0"
    yield f"%last = index %x{length} 0"
    yield f"%ok = assert %last {length + 1}"


def first_element(version: str, expected: int) -> Iterator[str]:
    yield f"%view = shrink {version} 0 shape=[]"
    yield "%first = load %view"
    yield f"%ok = assert %first {expected}"


def chain_of_stores(length: int) -> Iterator[str]:
    count = length // 3
    yield "%m0 = buffer 1000 dtype=i32 slot=0"
    for k in range(count):
        yield f"%v{k} = shrink %m{k} {k % 1000} shape=[]"
        yield f"%s{k} = store %v{k} {k}"
        yield f"%m{k + 1} = after %m{k} %s{k}"
    yield from first_element(f"%m{count}", (count - 1) // 1000 * 1000)


def increments(k: int, count: int) -> Iterator[str]:
    """A loop that adds 1 to each element of %m{k}."""
    yield f"%i{k} = range {count}"
    yield f"%v{k} = shrink %m{k} %i{k} shape=[]"
    yield f"%x{k} = load %v{k}"
    yield f"%y{k} = add %x{k} 1"
    yield f"%s{k} = store %v{k} %y{k}"
    yield f"%e{k} = end %s{k} %i{k}"
    yield f"%m{k + 1} = after %m{k} %e{k}"


def many_loops(length: int) -> Iterator[str]:
    count = length // 7
    yield "%m0 = buffer 16 dtype=i32 slot=0"
    for k in range(count):
        yield from increments(k, 16)
    yield from first_element(f"%m{count}", count)


def many_asserts(length: int) -> Iterator[str]:
    count = length // 3
    yield f"%m0 = buffer {count} dtype=i32 slot=0"
    yield from increments(0, count)
    for k in range(count):
        yield f"%w{k} = shrink %m1 {k} shape=[]"
        yield f"%got{k} = load %w{k}"
        yield f"%ok{k} = assert %got{k} 1"


def large_matmul() -> Iterator[str]:
    n = 512
    for name, slot, shape in (("a", 0, f"{n} {n} 1"), ("b", 1, f"1 {n} {n}")):
        yield f"%{name} = buffer {n * n} dtype=f32 slot={slot}"
        yield f"%{name}1 = load %{name}"
        yield f"%{name}2 = reshape %{name}1 shape=[{shape}]"
        yield f"%{name}3 = expand %{name}2 shape=[{n} {n} {n}]"
    yield "%products = mul %a3 %b3"
    yield "%by_term = permute %products order=[1 0 2]"
    yield "%c = reduce %by_term op=add"
    yield "%top = reduce %c op=max pop=2"
    yield "%ok = assert %top 0.0"


SHAPES: list[Callable[[int], Iterator[str]]] = [
    chain_of_adds, chain_of_tensor_adds, chain_of_stores, many_loops, many_asserts]


@dataclass(frozen=True)
class Cost:
    seconds: float
    bytes: float


def run_once(command: list[str]) -> resource.struct_rusage:
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return usage


def measure(oracle: Path, lines: Iterator[str], with_asserts: bool = True) -> Cost:
    """The least processor time of three runs, and the peak of resident memory.

    A child's peak is never below this script's own, of about 10 MB, so programs are streamed to disk.
    """
    with tempfile.NamedTemporaryFile("w", suffix=".uir") as program:
        # As a sum, an assert's operands still count as used, and nothing is evaluated.
        program.writelines((line if with_asserts else line.replace("= assert", "= add")) + "\n" for line in lines)
        program.flush()
        runs = [run_once([str(oracle), "run", program.name]) for _ in range(3)]
    return Cost(min(usage.ru_utime + usage.ru_stime for usage in runs), 1024 * runs[0].ru_maxrss)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("oracle", type=Path)
    oracle = parser.parse_args().oracle.resolve()
    worst = 0.0
    print(f"{'':32}{'statements/s':>13}{'bytes each':>12}{'time growth':>13}{'memory growth':>15}")
    for shape in SHAPES:
        for stage, with_asserts in (("check", False), ("run", True)):
            short, long = (measure(oracle, shape(length), with_asserts) for length in (SHORT, LONG))
            time_growth = long.seconds / short.seconds * SHORT / LONG
            memory_growth = long.bytes / short.bytes * SHORT / LONG
            worst = max(worst, time_growth, memory_growth)
            print(f"{shape.__name__:24}{stage:8}{LONG / long.seconds:13,.0f}{long.bytes / LONG:12.0f}"
                  f"{time_growth:13.2f}{memory_growth:15.2f}", flush=True)
    print(f"a 512 x 512 x 512 matmul of movement ops: {measure(oracle, large_matmul()).bytes / 2**20:.0f} MB")
    return int(worst > WORST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
