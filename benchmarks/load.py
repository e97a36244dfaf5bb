"""Twenty clients at once against a hosted server on loopback: one with the largest file, two with LIME."""

import argparse
import random
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import httpx
import numpy as np
import psutil
from gradio_client import Client

from benchmarks.tools import as_tsv, print_row, seconds, sentences, serving, upload
from explainable_qe.utils.limits import MEGABYTE, Limits

_CLIENTS, _WITH_LIME = 19, 2
_PAUSE = 8.0  # the most seconds that a client reads its result
_HEADERS = {"X-Explainable-QE": "1"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--seconds", type=float, default=300)
    options, limits = parser.parse_args(), Limits.read(hosted=True)
    texts = sentences(options.data, limits.rows)
    pairs, most = texts[:40], int(limits.upload_mb * MEGABYTE)
    # The most rows, each filled up with further sentences to its share of the most bytes.
    longer = [
        (" ".join(each[0] for each in group), " ".join(each[1] for each in group))
        for group in (list(islice(cycle(texts), start, start + 6)) for start in range(limits.rows))
    ]
    content = as_tsv(longer)[:most].rpartition(b"\n")[0]

    with serving("--hosted") as (address, pid), ThreadPoolExecutor(_CLIENTS) as pool:
        clients = [Client(address, verbose=False, analytics_enabled=False) for _ in range(_CLIENTS)]
        expected = {pair: clients[0].predict(*pair, api_name="/assess") for pair in pairs}
        alone = [seconds(lambda pair=pair: clients[0].predict(*pair, api_name="/assess")) for pair in pairs[:15]]
        job, end = upload(address, content), time.monotonic() + options.seconds

        def visit(number: int) -> list[tuple[float, bool]]:
            rng, calls = random.Random(number), []
            while time.monotonic() < end:
                time.sleep(rng.uniform(0, _PAUSE))
                pair, start = rng.choice(pairs), time.monotonic()
                record = clients[number].predict(*pair, lime=number < _WITH_LIME, api_name="/assess")
                same = all(record[name] == expected[pair][name] for name in ("source", "translation", "words"))
                calls.append((time.monotonic() - start, same and abs(record["score"] - expected[pair]["score"]) < 0.5))
            return calls

        visits, memory = pool.map(visit, range(_CLIENTS)), []
        for _ in range(5):
            time.sleep(options.seconds / 5)
            memory.append(round(psutil.Process(pid).memory_info().rss / 1e9, 2))
        results = list(visits)
        scored = httpx.post(f"{job}/status", json={}, headers=_HEADERS).json()["scored"]

    print_row("Verdict on an idle server, median s", float(np.median(alone)))
    for title, some in (("Verdicts", results[_WITH_LIME:]), ("With LIME", results[:_WITH_LIME])):
        took, right = np.array([call for calls in some for call in calls]).T
        print_row(
            f"{title}: calls, wrong, median s, slowest s",
            len(took),
            int((right == 0).sum()),
            float(np.median(took)),
            float(took.max()),
        )
    print_row("The file: MB, rows scored meanwhile", len(content) / MEGABYTE, scored)
    print_row("Server memory after each fifth, GB", *memory)


if __name__ == "__main__":
    main()
