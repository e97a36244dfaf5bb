"""What the benchmarks share."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil

from explainable_qe.corpora.files import read_table
from explainable_qe.corpora.rated import mlqe_pe, mqm

Texts = list[tuple[str, str]]
PROGRAM = [sys.executable, "-m", "explainable_qe"]


def sentences(data: Path, count: int) -> Texts:
    """Raw MLQE-PE test rows, the seven language pairs taking turns. No text occurs twice."""
    tables = [
        read_table(data / "mlqe-pe/data/direct-assessments/test", pair, "*.df.short.tsv") for pair in mlqe_pe.PAIRS
    ]
    rows = {row["original"]: row["translation"] for each in zip(*tables, strict=False) for row in each}
    return list(rows.items())[:count]


def paragraphs(data: Path, count: int) -> Texts:
    rows = {rated.pair.source.raw: rated.pair.translation.raw for rated in mqm.read(data, "en-de", "test")}
    return [each for each in rows.items() if len(each[0]) > 250][:count]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


class Run(NamedTuple):
    seconds: float
    gigabytes: float  # the most resident memory, mapped files included
    output: str


def run(command: Sequence[object]) -> Run:
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as out:
        process = psutil.Popen(list(map(str, command)), stdout=out)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        if process.returncode:
            raise SystemExit(f"{command} failed.")
        out.seek(0)
        return Run(time.perf_counter() - start, peak / 1e9, out.read().decode())


@contextmanager
def serving(*arguments: str) -> Iterator[tuple[str, int]]:
    """A server on loopback with a store of its own: its address and its process."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        command, address = [*PROGRAM, "serve", "--port", str(port), *arguments], f"http://127.0.0.1:{port}/"
        process = subprocess.Popen(command, env=os.environ | {"EXPLAINABLE_QE_HOME": home}, stdout=subprocess.DEVNULL)
        try:
            while process.poll() is None:
                with suppress(httpx.TransportError):
                    httpx.get(address)
                    break
                time.sleep(0.2)
            yield address, process.pid
        finally:
            process.kill()
            process.wait()


def upload(address: str, content: bytes) -> str:
    """Start a review job on a TSV file, and give the address of its routes."""
    with httpx.Client(headers={"X-Explainable-QE": "1", "X-File-Name": "in.tsv"}, timeout=120) as http:
        job = f"{address}qe/jobs/{http.post(f'{address}qe/jobs').json()['id']}"
        http.put(f"{job}/files", content=content).raise_for_status()
        http.post(f"{job}/preview", json={}).raise_for_status()
        http.post(f"{job}/start", json={}).raise_for_status()
    return job


def as_tsv(texts: Texts) -> bytes:
    return "".join(f"{source}\t{translation}\n" for source, translation in [("src", "mt"), *texts]).encode()


def print_row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )
