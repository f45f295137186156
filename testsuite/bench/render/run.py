#!/usr/bin/env python3
"""Times `uir-oracle render` and the C that it prints, in processor time and as ratios from one run.

Growth is the cost of a step in a long program over that in a short one: 1 is linear.
"""
import argparse
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

COURSE_FLAGS = ["-std=c11", "-O2", "-ffp-contract=off"]
SANITIZER_FLAGS = ["-fsanitize=undefined", "-fsanitize-trap=undefined"]
WORST_GROWTH = 3


def chain(step: str) -> Callable[[int], str]:
    """Programs in which `step` makes %x{next} from %x{k}."""
    def program(steps: int) -> str:
        lines = ["%b = buffer 8 dtype=f32 slot=0", "%x0 = load %b"]
        lines += [step.format(k=k, next=k + 1) for k in range(steps)]
        return "\n".join([*lines, f"%s = store %b %x{steps}", "%b1 = after %b %s"])
    return program


CHAINS = {
    "shared adds": chain("%x{next} = add %x{k} %x{k}"),
    "stages": chain("%y{k} = add %x{k} %x0\n%x{next} = stage %y{k}"),
    "stencils": chain("%p{k} = pad %x{k} pads=[1 0]\n%q{k} = shrink %p{k} 0 shape=[8]\n%x{next} = add %x{k} %q{k}"),
}

TRAINING_STEP = """
%xv{k} = shrink %X {x_at} shape=[78400]
%xl{k} = load %xv{k}
%x{k} = reshape %xl{k} shape=[100 784]
%yv{k} = shrink %Y {y_at} shape=[1000]
%yl{k} = load %yv{k}
%y{k} = reshape %yl{k} shape=[100 10]
%logits{k} = matmul %x{k} %w{k}
%odds{k} = exp %logits{k}
%by_class{k} = permute %odds{k} order=[1 0]
%totals{k} = reduce %by_class{k} op=add
%logs{k} = log %totals{k}
%spread{k} = reduce %logs{k} op=add
%right{k} = mul %logits{k} %y{k}
%score{k} = reduce %right{k} op=add pop=2
%loss{k} = sub %spread{k} %score{k}
%slope{k} = gradient %loss{k} %w{k}
%move{k} = mul %slope{k} %rate
%w{next} = sub %w{k} %move{k}
"""


def training(steps: int) -> str:
    head = (f"%X = buffer {78400 * steps} dtype=f32 slot=0\n%Y = buffer {1000 * steps} dtype=f32 slot=1\n"
            "%W = buffer 7840 dtype=f32 slot=2\n%wl = load %W\n%w0 = reshape %wl shape=[784 10]\n"
            "%rate = expand 0.005 shape=[784 10]")
    body = "".join(TRAINING_STEP.format(k=k, next=k + 1, x_at=78400 * k, y_at=1000 * k) for k in range(steps))
    return f"{head}{body}%flat = reshape %w{steps} shape=[7840]\n%s = store %W %flat\n%W1 = after %W %s"


MATMUL = """
%A = buffer 262144 dtype=f32 slot=0
%B = buffer 262144 dtype=f32 slot=1
%C = buffer 262144 dtype=f32 slot=2
%al = load %A
%bl = load %B
%a = reshape %al shape=[512 512]
%b = reshape %bl shape=[512 512]
%c = matmul %a %b
%flat = reshape %c shape=[262144]
%s = store %C %flat
%C1 = after %C %s
"""
MATMUL_MAIN = """
void kernel(float *, float *, float *);
static float a[262144], b[262144], c[262144];
int main(void) {
  for (int k = 0; k < 262144; k++) a[k] = b[k] = k % 7;
  for (int k = 0; k < 3; k++) kernel(a, b, c);
}
"""


def timed(folder: Path, *command: object) -> tuple[float, str]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([*map(str, command)], cwd=folder, check=True, stdout=subprocess.PIPE, text=True, timeout=120)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def render(oracle: Path, folder: Path, program: str, *options: str) -> float:
    """Leaves the C in kernel.c."""
    (folder / "case.uir").write_text(program)
    seconds, c = timed(folder, oracle, "render", *options, "case.uir")
    (folder / "kernel.c").write_text(c)
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("oracle", type=Path)
    oracle = parser.parse_args().oracle.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        growths = []
        for label, program in CHAINS.items():
            short, long = (render(oracle, folder, program(steps)) for steps in (10_000, 100_000))
            growths.append(long / short / 10)
            print(f"{label}: {100_000 / long:,.0f} steps a second, growth {growths[-1]:.2f}")

        builds = []
        for steps in (5, 50):
            render(oracle, folder, training(steps))
            builds.append(timed(folder, "clang", *COURSE_FLAGS, *SANITIZER_FLAGS, "-c", "kernel.c")[0])
        growths.append(builds[1] / builds[0] / 10)
        print(f"50 training steps: {(folder / 'kernel.c').stat().st_size:,} bytes of C, "
              f"built in {builds[1]:.2f} s, {builds[1] / builds[0]:.1f}x the time of 5 steps")

        (folder / "main.c").write_text(MATMUL_MAIN)
        runs = []
        for options in (["--reference"], []):
            render(oracle, folder, MATMUL, *options)
            timed(folder, "clang", *COURSE_FLAGS, "kernel.c", "main.c")
            runs.append(timed(folder, "./a.out")[0])
        print(f"512 x 512 x 512 matmul: {runs[0] / runs[1]:.1f}x the speed of the reference rendering")
    return int(max(growths) > WORST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
