#!/usr/bin/env python3
"""Measures uir-server on loopback: /run against /healthz under wrk, the queue, and a real job."""

import argparse
import re
import subprocess
import sys
import time
from pathlib import Path

from course import Course, cpu_seconds, new_course, tarball

PROGRAM = """\
%data = buffer 4 dtype=i32 slot=0 data=[3 1 4 1]
%total = buffer 1 dtype=i32 slot=1
%i = range 4
%cell = shrink %data %i shape=[]
%x = load %cell
%square = mul %x %x
%sum = shrink %total 0 shape=[]
%old = load %sum
%new = add %old %square
%store = store %sum %new
%loop = end %store %i
%done = after %total %loop
%result = load %done
%first = index %result 0
%all = load %data
%squares = mul %all %all
%folded = reduce %squares op=add
%agree = assert %first %folded
%known = const 27
%ok = assert %first %known
"""
MILLISECONDS = {"us": 0.001, "ms": 1, "s": 1000}


def wrk(course: Course, path: str, seconds: int, body: str | None = None) -> tuple[float, float]:
    """Requests a second, and the 99th percentile in milliseconds."""
    script = course.folder / "request.lua"
    script.write_text(f"wrk.method = 'POST'\nwrk.body = [==[{body}]==]\n" if body else "")
    report = subprocess.check_output(
        ["wrk", "-t1", "-c16", f"-d{seconds}s", "--latency", "-s", script]
        + ["-H", f"Authorization: Bearer {course.token}", f"http://127.0.0.1:{course.port}{path}"],
        text=True,
    )
    rate, p99 = re.search(r"Requests/sec: +(\S+)", report), re.search(r"99% +([\d.]+)(\w+)", report)
    assert rate and p99 and "Non-2xx" not in report and "Socket errors" not in report, report
    return float(rate[1]), float(p99[1]) * MILLISECONDS[p99[2]]


def requests(program: Path, seconds: int) -> bool:
    with new_course(program) as course:
        server = course.serve("--queue-capacity=500")
        assert course.request("run", PROGRAM.encode())[1]["verdict"] == "pass"
        rates = []
        for path, body in ("/healthz", None), ("/api/v1/run", PROGRAM):
            before = cpu_seconds(server)
            rate, p99 = wrk(course, path, seconds, body)
            cost = (cpu_seconds(server) - before) / (rate * seconds) * 1e6
            print(f"{path:12} {rate:8.0f} a second, p99 {p99:5.1f} ms, {cost:4.0f} us of CPU each")
            rates.append(rate)
        print(f"/run is at {rates[1] / rates[0]:.2f} of the rate of /healthz (goal: 0.5)")

        spinner = tarball(b"while :; do :; done")
        while (status := course.request("submissions?assignment=one", spinner)[0]) == 202:
            pass
        assert status == 503
        rate, p99 = wrk(course, "/api/v1/run", seconds, PROGRAM)
        print(f"with the queue full and every worker busy: {rate:.0f} a second, p99 {p99:.1f} ms (goal: 50)")
        return rates[1] >= rates[0] / 2 and p99 < 50


def queue(program: Path, jobs: int) -> None:
    """With the workers in another process, the server's time is that of the queue alone."""
    for remote in False, True:
        with new_course(program) as course:
            redis, *url = course.start_redis() if remote else (None,)
            server = course.serve("--workers=0", *url)
            start = time.monotonic()
            for k in range(jobs):
                assert course.request("submissions?assignment=one", tarball(b"# %d" % k))[0] == 202
            taken, before = time.monotonic(), cpu_seconds(server)
            course.start(course.program, "worker", "--workers=1", "--log-level=warning", *url)
            course.await_empty_queue()
            print(
                f"{'Redis ' if remote else 'SQLite'}: {(taken - start) / jobs * 1e3:.1f} ms to take a "
                f"submission, {(time.monotonic() - taken) / jobs * 1e3:.1f} ms for a one-test job"
            )
            if redis:
                print(
                    f"        CPU for each job: {(cpu_seconds(server) - before) / jobs * 1e3:.1f} ms "
                    f"in the server, {cpu_seconds(redis) / jobs * 1e3:.1f} ms in Redis"
                )


def real_job(program: Path, week: str) -> None:
    """uir-oracle, submitted as a student's compiler."""
    archive = tarball((program.parent / "uir-oracle").read_bytes())
    with new_course(program) as course:
        course.open("real", f"week = '{week}'")
        course.serve("--workers=1")
        for label in "the first time", "again":
            start = time.monotonic()
            number = course.request("submissions?assignment=real", archive)[1]["id"]
            course.await_empty_queue()
            result = course.request(f"submissions/{number}")[1]
            assert result["verdict"] == "pass", result
            print(f"week {week}, {len(result['tests'])} tests, {label}: {time.monotonic() - start:.1f} s")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", type=Path, help="the path of uir-server")
    parser.add_argument("--only", choices=["requests", "queue", "job"])
    parser.add_argument("--seconds", type=int, default=5, help="for each run of wrk")
    parser.add_argument("--jobs", type=int, default=300)
    parser.add_argument("--week", default="5")
    options = parser.parse_args()
    met = options.only not in (None, "requests") or requests(options.server, options.seconds)
    if options.only in (None, "queue"):
        queue(options.server, options.jobs)
    if options.only in (None, "job"):
        real_job(options.server, options.week)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
