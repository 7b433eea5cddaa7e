"""A real PostgreSQL server of the tests' own, on loopback."""

import atexit
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def lacking(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


class PostgreSQL:
    def __init__(self):
        found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
        if not any(found):
            lacking("No PostgreSQL: install it, and put `initdb` on the PATH.")
        self.programs = Path(next(filter(None, found))).parent
        self.password = secrets.token_hex(8)
        self.port = free_port()
        # Not under pytest's folder, which only its owner may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="postgresql-"))
        (self.folder / "password").write_text(self.password)
        self._as_owner = {"cwd": self.folder}
        # It refuses to run as root.
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            shutil.chown(self.folder, "nobody")
            self._as_owner["user"] = "nobody"
        options = ["--pwfile=password", "--auth=scram-sha-256", "-Ukwic", "-EUTF8", "--no-locale"]
        command = [self.programs / "initdb", "--no-sync", *options, "data"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self._as_owner)
        self.start()

    def start(self):
        import psycopg

        # Another zone than UTC, to show up a time that takes the server's.
        options = ["-h127.0.0.1", f"-p{self.port}", "-k", "", "-F", "-c", "timezone=Asia/Tokyo"]
        with (self.folder / "log").open("a") as log:
            command = [self.programs / "postgres", "-Ddata", *options]
            self.process = subprocess.Popen(command, stderr=log, **self._as_owner)
        while True:
            try:
                return self.execute("SELECT 1")
            except psycopg.OperationalError:
                assert self.process.poll() is None, (self.folder / "log").read_text()
                time.sleep(0.05)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)

    def url(self, database):
        return f"postgresql://kwic:{self.password}@127.0.0.1:{self.port}/{database}"

    def execute(self, statement, url=None):
        import psycopg

        with psycopg.connect(url or self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_database(self):
        name = f"kwic_{secrets.token_hex(4)}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)


@cache
def postgresql():
    """Started when it is first needed, and shared from then on."""
    server = PostgreSQL()
    atexit.register(server.remove)
    return server
