"""python -m benchmarks.checks --data data. It needs no model, and prints the tables of docs/checks.md."""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks.checks.faults import FAULTS, Fault
from benchmarks.checks.terms import report_terms
from benchmarks.tools import print_row
from explainable_qe.checks import run_checks
from explainable_qe.corpora.parallel import django, tatoeba, tico19
from explainable_qe.records import Check, Segment
from explainable_qe.text.segments import to_pair
from explainable_qe.text.words import is_blank

Corpora = dict[str, list[Segment]]


def read_corpora(data: Path, split: str) -> Corpora:
    corpora = {"Django": django.read_segments(data, split)}
    for name, reader in (("Tatoeba", tatoeba), ("TICO-19", tico19)):
        corpora[name] = [
            Segment(each.english, each.other, None, "en", each.language) for each in reader.read(data, split)
        ]
    return {name: [each for each in rows if not is_blank(each.source)] for name, rows in corpora.items()}


def marking_checks(segment: Segment) -> list[Check]:
    """Those that mark words or lower the score."""
    checks = run_checks(segment, to_pair(segment))
    return [check for check in checks if check.score_factor < 1 or any(place.severity for place in check.places)]


def report_false_alarms(corpora: Corpora, verbose: bool) -> Corpora:
    """Gives the segments on which no rule fired."""
    counts, passed = {name: Counter[str]() for name in corpora}, {name: list[Segment]() for name in corpora}
    for name, segments in corpora.items():
        for segment in segments:
            checks = marking_checks(segment)
            counts[name].update({check.kind for check in checks})
            passed[name] += [] if checks else [segment]
            for check in checks if verbose else ():
                print(name, segment.target_language, check.message, segment.source, segment.translation, sep="\t")
    print_row("Rule", *(f"{name} ({len(segments):,})" for name, segments in corpora.items()))
    for kind in sorted(set().union(*counts.values())):
        print_row(f"`{kind}`", *(each[kind] for each in counts.values()))
    print_row("Any", *(f"{1 - len(passed[name]) / len(corpora[name]):.2%}" for name in corpora))
    return passed


def planted(fault: Fault, corpora: Corpora) -> Iterator[Segment]:
    rng = Random(0)
    rows = [(segment, corpus) for corpus in corpora.values() for segment in corpus]
    rng.shuffle(rows)
    return filter(None, (fault.plant(segment, rng, corpus) for segment, corpus in rows))


def report_faults(corpora: Corpora, most: int, verbose: bool) -> None:
    print_row("Planted fault", "Segments", "Caught")
    for name, fault in FAULTS.items():
        segments = list(islice(planted(fault, corpora), most))
        missed = [each for each in segments if not any(check.kind in fault.kinds for check in marking_checks(each))]
        print_row(name, len(segments), f"{1 - len(missed) / len(segments):.1%}" if segments else "")
        for each in missed if verbose else ():
            print(name, each.target_language, each.source, each.translation, sep="\t")


def report_time(corpora: Corpora) -> None:
    """Once each language's lists are loaded. The corpora are far larger than any cache of results."""
    for name, segments in corpora.items():
        pairs = [to_pair(segment) for segment in segments]
        start = time.process_time()
        for segment, pair in zip(segments, pairs, strict=True):
            run_checks(segment, pair)
        print(f"{name}: {1000 * (time.process_time() - start) / len(segments):.2f} ms a segment")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", choices=("train", "dev", "test"), default="test")
    parser.add_argument("--faults", type=int, default=400, metavar="N", help="the most of each kind")
    parser.add_argument("--verbose", action="store_true", help="also list each alarm and each missed fault")
    options = parser.parse_args()
    corpora = read_corpora(options.data, options.split)
    passed = report_false_alarms(corpora, options.verbose)
    report_time(corpora)
    report_faults(passed, options.faults, options.verbose)
    report_terms(django.read_segments(options.data, "train"), corpora["Django"])


if __name__ == "__main__":
    main()
