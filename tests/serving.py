"""A real server in a process of its own, which a test can kill."""

import os
import socket
import subprocess
import sys
import time

import httpx
import psutil

HEADERS = {"X-Explainable-QE": "1"}


class Process:
    def __init__(self, home, *arguments, program=("-m", "explainable_qe"), **environment):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.address, self.log = f"http://127.0.0.1:{port}/", home / "server.log"
        self.command = [sys.executable, *program, "serve", "--port", str(port), *map(str, arguments)]
        self.environment = os.environ | {"EXPLAINABLE_QE_HOME": str(home)} | environment

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self.command, env=self.environment, stdout=log, stderr=log)
        until(lambda: self.process.poll() is not None or (b"Running on" in self.log.read_bytes() and self._answers()))
        assert self.process.poll() is None, self.log.read_text()
        return self

    def _answers(self):
        try:
            return httpx.get(self.address).is_success
        except httpx.TransportError:
            return False

    def kill(self):
        for each in [*psutil.Process(self.process.pid).children(), self.process]:
            each.kill()
        self.process.wait()

    def __enter__(self):
        self.environment["PYTHONUNBUFFERED"] = "1"
        return self.start()

    def __exit__(self, *_):
        self.kill()


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value


def client(address):
    return httpx.Client(base_url=f"{address}qe/jobs", headers=HEADERS, timeout=60, follow_redirects=True)


def start_job(http, content, name="in.tsv"):
    job = http.post(str(http.base_url).rstrip("/")).raise_for_status().json()["id"]
    http.put(f"/{job}/files", content=content, headers={"X-File-Name": name}).raise_for_status()
    http.post(f"/{job}/start", json={}).raise_for_status()
    return job


def settled(http, job):
    """Its status once it is no longer being scored."""
    return until(lambda: (status := http.post(f"/{job}/status", json={}).json())["state"] != "scoring" and status)
