"""A throwaway course on loopback, for the server's benchmarks."""

import contextlib
import http.client
import io
import json
import os
import socket
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def tarball(compiler: bytes) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        entry = tarfile.TarInfo("compiler")
        entry.size = len(compiler)
        archive.addfile(entry, io.BytesIO(compiler))
    return packed.getvalue()


def cpu_seconds(process: subprocess.Popen[str]) -> float:
    """Of its own threads, without its children."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Course:
    def __init__(self, program: Path, folder: Path, cleanup: contextlib.ExitStack) -> None:
        self.program, self.folder, self.cleanup = str(program.resolve()), folder, cleanup
        self.environment = os.environ | {"UIR_DB": "class.db", "XDG_CACHE_HOME": str(folder)}
        self.token = self.admin("account", "add", "prof", "--role", "instructor")
        self.port = 0
        (folder / "one").mkdir()
        (folder / "one" / "adds.uir").write_text("# expect: pass\n%ok = assert 1 1\n")
        self.open("one", "suite = 'one'")

    def admin(self, *words: str) -> str:
        command = [self.program, *words]
        return subprocess.check_output(command, cwd=self.folder, env=self.environment, text=True).strip()

    def open(self, name: str, toml: str) -> None:
        (self.folder / "a.toml").write_text(f"name = '{name}'\n{toml}\n")
        self.admin("assignment", "open", "a.toml")

    def start(self, *command: str) -> subprocess.Popen[str]:
        process = subprocess.Popen(
            command, cwd=self.folder, env=self.environment, text=True, stdout=subprocess.PIPE
        )
        self.cleanup.enter_context(process)
        self.cleanup.callback(process.terminate)
        return process

    def serve(self, *options: str) -> subprocess.Popen[str]:
        server = self.start(
            self.program, "serve", "--port=0", "--jobs-per-student=99999", "--log-level=warning", *options
        )
        assert server.stdout
        self.port = int(server.stdout.readline().rpartition(":")[2])
        return server

    def start_redis(self) -> tuple[subprocess.Popen[str], str]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        redis = self.start("redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "")
        assert redis.stdout
        next(line for line in redis.stdout if "Ready to accept" in line)
        return redis, f"--queue=redis://127.0.0.1:{port}"

    def request(self, path: str, body: bytes | None = None) -> tuple[int, Any]:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            headers = {"Authorization": f"Bearer {self.token}"}
            connection.request("POST" if body else "GET", f"/api/v1/{path}", body, headers)
            reply = connection.getresponse()
            return reply.status, json.load(reply)

    def await_empty_queue(self) -> None:
        give_up = time.monotonic() + 900
        while self.request("submissions?limit=1")[1]["submissions"][0]["state"] != "done":
            assert time.monotonic() < give_up, "the queue does not drain"
            time.sleep(0.1)


@contextlib.contextmanager
def new_course(program: Path) -> Iterator[Course]:
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as cleanup:
        yield Course(program, Path(folder), cleanup)
