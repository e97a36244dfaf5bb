"""Our speed through each interface, beside unbabel-comet in the same run."""

import argparse
import json
import platform
import shutil
import tempfile
from pathlib import Path
from statistics import median

import psutil
import torch
from gradio_client import Client
from playwright.sync_api import sync_playwright

import explainable_qe as qe
from benchmarks.tools import PROGRAM, Texts, as_tsv, paragraphs, print_row, run, seconds, sentences, serving

_SINGLES, _PARAGRAPHS = 9, 12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--comet", required=True, help="the Python of an environment that has unbabel-comet")
    parser.add_argument("--cache", type=Path, default=Path("runs/comet"), help="for the peer's checkpoint")
    parser.add_argument("--pairs", type=int, default=1000)
    parser.add_argument("--peer-every", type=int, default=5, help="the peer scores one of so many pairs")
    parser.add_argument("--python-only", action="store_true", help="skip the other interfaces")
    options = parser.parse_args()
    texts, long = sentences(options.data, options.pairs + _SINGLES), paragraphs(options.data, _PARAGRAPHS)
    singles, texts = texts[:_SINGLES], texts[_SINGLES:]
    print(f"{platform.machine()}, {torch.get_num_threads()} threads, {torch.backends.cpu.get_cpu_capability()}\n")

    with tempfile.TemporaryDirectory() as scratch:
        folder, peer_command = Path(scratch), [options.comet, Path(__file__).with_name("comet_peer.py"), options.cache]
        if not options.cache.exists():
            run(peer_command)
        sets = {"singles": singles, "sentences": texts[:: options.peer_every], "paragraphs": long}
        (folder / "texts.json").write_text(json.dumps(sets), encoding="utf-8")
        peer_run = run([*peer_command, folder / "texts.json"])
        peer = json.loads(peer_run.output.splitlines()[-1])

        def faster(title: str, ours: float, theirs: float) -> None:
            print_row(title, ours, theirs, f"{theirs / ours if title.endswith((', s', 'GB')) else ours / theirs:.1f}x")

        print_row("Measure", "Ours", "Peer", "Ratio")
        estimator = qe.load()
        estimator.assess("Hello.", "Hallo.")
        for name, rows in (("sentences", texts), ("paragraphs", long)):
            took = seconds(list, (each.to_dict() for each in estimator.assess_many(qe.Segment(*row) for row in rows)))
            faster(f"Python, {len(rows):,} {name}, a second", len(rows) / took, peer[name])
        faster("Python, one pair, s", median(seconds(estimator.assess, *row) for row in singles), peer["single"])
        fast = qe.load("fast")
        fast.assess("Hello.", "Hallo.")
        took = seconds(list, (each.to_dict() for each in fast.assess_many(texts)))
        faster(f"Python, fast preset, {len(texts):,} sentences, a second", len(texts) / took, peer["sentences"])
        if options.python_only:
            return

        (folder / "one.tsv").write_bytes(as_tsv(singles[:1]))
        (folder / "all.tsv").write_bytes(as_tsv(texts))
        one, whole = (run([*PROGRAM, "score", folder / name]) for name in ("one.tsv", "all.tsv"))
        faster("CLI, start to first result, s", one.seconds, peer["start"])
        faster(
            f"CLI, {len(texts):,} sentences with start-up, s",
            whole.seconds,
            peer["start"] + len(texts) / peer["sentences"],
        )
        faster("CLI, peak memory, GB", whole.gigabytes, peer_run.gigabytes)

        with serving() as (address, process):
            client = Client(address, verbose=False, analytics_enabled=False)
            client.predict(*texts[0], fix=True, api_name="/assess")  # waits until every model is loaded
            took = median(seconds(lambda row=row: client.predict(*row, api_name="/assess")) for row in singles)
            faster("HTTP, one pair, s", took, peer["single"])
            verdict, lime = _page_seconds(address, singles[:5])
            faster("Page, click to verdict, s", verdict, peer["single"])
            print_row("Page, click to fix and LIME, s", lime, "", "")
            print_row("Server, memory after that, GB", psutil.Process(process).memory_info().rss / 1e9, "", "")


def _page_seconds(address: str, rows: Texts) -> tuple[float, float]:
    with sync_playwright() as playwright:
        page, times = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.goto(address)

        def check(translation: str) -> None:
            page.click("#qe-check")
            shown = "text => document.querySelector('.qe-verdict .qe-translation')?.textContent === text"
            page.wait_for_function(shown, arg=translation)

        for source, translation in rows:
            page.fill("#qe-source", source)
            page.fill("#qe-translation", translation)
            verdict = seconds(check, translation)
            done = "() => document.querySelector('.qe-status:not([data-running])')?.textContent === 'LIME'"
            times.append((verdict, verdict + seconds(page.wait_for_function, done)))
    return median(first for first, _ in times), median(last for _, last in times)


if __name__ == "__main__":
    main()
