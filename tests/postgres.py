"""A throwaway PostgreSQL server on loopback."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def signal_each(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def postgres_programs():
    """The folder that holds initdb and pg_ctl, or None."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = debian[-1] if debian else shutil.which("initdb")
    return found and Path(found).resolve().parent


class Postgres:
    def __init__(self, durable=True):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="turnout-postgres-"))
        self._options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} {'' if durable else '-F'}"
        self._server = f"postgresql://turnout@127.0.0.1:{self.port}"
        self._names = (f"turnout_{number}" for number in itertools.count())
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "-U", "turnout", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")

    def _run(self, program, *arguments):
        command = [postgres_programs() / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self.folder, check=True, capture_output=True)

    def start(self):
        self._run("pg_ctl", "start", "-w", "-l", self.folder / "log", "-o", self._options)

    def stop(self):
        """As abruptly as a crash."""
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    @contextmanager
    def frozen(self):
        """Connections stay open and new ones are accepted, but nothing is ever answered."""
        pids = [int((self.folder / "data" / "postmaster.pid").read_text().split()[0])]
        try:
            with psycopg.connect(f"{self._server}/postgres") as connection:
                os.kill(pids[0], signal.SIGSTOP)
                others = "SELECT pid FROM pg_stat_activity WHERE pid != pg_backend_pid()"
                pids += [pid for (pid,) in connection.execute(others)]
            signal_each(pids, signal.SIGSTOP)
            yield
        finally:
            signal_each(pids, signal.SIGCONT)

    def new_database(self):
        name = next(self._names)
        with psycopg.connect(f"{self._server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self._server}/{name}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)
