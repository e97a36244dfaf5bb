"""`score` when runs collide, are killed, or lose their input, their disk or their standard error."""

import json
import os
import signal
import subprocess
import sys
import tempfile

import pytest

from explainable_qe import scoring
from explainable_qe.estimator import Estimator
from explainable_qe.formats.reading import read_input
from explainable_qe.utils.storage import sole_writer


def rows(*numbers):
    return "src,mt\n" + "".join(f"apple {number},appleo {number}\n" for number in numbers)


def during(monkeypatch, action):
    """Call `action` as each row is scored."""
    real = Estimator.assess_many

    def assess_many(*arguments, **options):
        for result in real(*arguments, **options):
            action()
            yield result

    monkeypatch.setattr(Estimator, "assess_many", assess_many)


def test_a_second_run_on_one_output_is_refused(score, write, tmp_path):
    path, out = write("in.csv", rows(1)), tmp_path / "out.jsonl"
    with sole_writer(out):
        status, _, err = score(path, "--out", out)
        assert (status, "Another run is writing" in err, out.exists()) == (2, True, False)
        assert score(path, "--out", out)[0] == 2  # the refused run did not take the lock away
    assert score(path, "--out", out)[0] == 0


@pytest.mark.parametrize("order", [(0, 1, 1, 2, 3), (0, 2, 1, 3), (3, 2, 1, 0)])
def test_a_journals_entry_is_only_used_for_its_own_row(tiny, write, tmp_path, order):
    source, journal = read_input([write("in.csv", rows(*range(4)))]), tmp_path / "journal"
    list(scoring.score(tiny, source, journal))
    entries = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(b"".join(entries[number] for number in order))
    assert [each.record["source"] for each in scoring.score(tiny, source, journal)] == [f"apple {n}" for n in range(4)]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("later", [rows(1), rows(1, 2, 3, 4), 'src,mt\n"a'])
def test_an_input_that_changes_meanwhile_is_refused(score, write, tmp_path, monkeypatch, later, suffix):
    path, real = write("in.csv", rows(1, 2, 3)), Estimator.assess_many

    def assess_many(*arguments, **options):
        path.write_text(later)
        return real(*arguments, **options)

    monkeypatch.setattr(Estimator, "assess_many", assess_many)
    status, _, err = score(path, "--out", tmp_path / f"out.{suffix}")
    assert (status, "changed while it was being read" in err) == (2, True)
    assert not (tmp_path / f"out.{suffix}").exists()


@pytest.mark.parametrize("suffix", ["xlsx", "html", "csv", "zip"])
def test_a_kill_at_any_row_would_leave_no_text_but_the_journal(score, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    reading, writing = os.pipe()
    os.write(writing, rows(1, 2).encode())
    os.close(writing)
    stale, seen = tmp_path / f".out.{suffix}.123.partial", set()
    stale.write_text("left by a kill")
    during(
        monkeypatch,
        lambda: seen.update(each.name for each in tmp_path.rglob("*") if each.is_file() and not each.is_symlink()),
    )
    assert score(f"/dev/fd/{reading}", "--out", tmp_path / f"out.{suffix}")[0] == 0
    assert seen == {f".out.{suffix}.resume", f".out.{suffix}.lock"}
    assert [each.name for each in tmp_path.iterdir()] == [f"out.{suffix}"]


def test_sigterm_ends_the_run_tidily(score, write, tmp_path, monkeypatch):
    during(monkeypatch, lambda: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(SystemExit, match="143"):
        score(write("in.csv", rows(1)), "--out", tmp_path / "out.csv")
    assert sorted(each.name for each in tmp_path.iterdir()) == [".out.csv.resume", "in.csv"]


@pytest.mark.parametrize("suffix", ["xlsx", "html", "csv", "zip"])
def test_a_disk_that_fills_during_an_export_names_the_remedy(score, write, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: open("/dev/full", "w+b"))  # noqa: PTH123, SIM115
    out = write(f"out.{suffix}", "earlier")
    status, _, err = score(write("in.csv", rows(*range(3))), "--out", out)
    assert (status, out.read_text(), "Free some space" in err) == (2, "earlier", True)


@pytest.mark.parametrize("how", ["os.close(2)", "r, w = os.pipe(); os.close(r); os.dup2(w, 2)"])
def test_results_are_written_when_messages_cannot_be(tiny_models, write, tmp_path, how):
    path, out = write("in.csv", "src,mt\n,no source\napple,appleo\n"), tmp_path / "out.jsonl"
    command = [
        sys.executable,
        "-m",
        "explainable_qe",
        "score",
        *map(str, [path, "--out", out, "--models", tiny_models]),
    ]
    assert (
        subprocess.run([sys.executable, "-c", f"import os; {how}; os.execv({command[0]!r}, {command!r})"]).returncode
        == 1
    )
    assert json.loads(out.read_text().splitlines()[1])["source"] == "apple"
