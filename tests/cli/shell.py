"""pbp as a process of its own: in a pipe, as under cron, or on a terminal."""

import os
import re
import select
import subprocess
import sys
import time

import pytest

COMMAND = [sys.executable, "-m", "pbp"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs modes or a pseudo-terminal")


def environment(**more):
    own = ("PBP_", "LC_", "LANG", "PYTHONUTF8", "PYTHONIOENCODING")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    return kept | {"LANG": "C.UTF-8", "TERM": "xterm"} | more


def spawn(*arguments, stdin=b"", **env):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, env=environment(**env))


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


class Terminal:
    """Use it in a `with`. `screen` is all that has been shown."""

    def __init__(self, *arguments, **env):
        import fcntl
        import termios

        self.screen, self._bytes, self._seen = "", b"", 0
        self._master, slave = os.openpty()
        self.process = subprocess.Popen(
            [*COMMAND, *map(str, arguments)],
            env=environment(**env),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY),
            **dict.fromkeys(("stdin", "stdout", "stderr"), slave),
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    def expect(self, pattern):
        deadline = time.monotonic() + 60
        while not (found := re.compile(pattern).search(self.screen, self._seen)):
            assert self._read(deadline), f"no {pattern!r} in:\n{self.screen}"
        self._seen = found.end()

    def type(self, keys):
        os.write(self._master, keys.encode())

    def answer(self, question, line):
        self.expect(f"{question}[^\n]*: ")
        self.type(line + "\n")

    def finish(self):
        deadline = time.monotonic() + 60
        while self._read(deadline):
            pass
        return self.process.wait(10)

    def _read(self, deadline):
        if not select.select([self._master], [], [], max(0, deadline - time.monotonic()))[0]:
            return False
        try:
            chunk = os.read(self._master, 65536)
        except OSError:  # the process has ended
            return False
        self._bytes += chunk
        self.screen = self._bytes.decode(errors="ignore")
        return bool(chunk)
