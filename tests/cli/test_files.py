import json
import os
import pty
import random
import socket
import subprocess
import sys

import pytest
import toy

from explainable_qe.cli import main
from explainable_qe.estimator import Estimator


def test_json_lines_give_the_python_apis_records(score, write, tiny):
    path = write("in.jsonl", '{"id": "007", " SRC": "apple\u2028bread", "mt": "appleo zorp"}\n\n')
    status, [record], _ = score(path, "--target-language", "de")
    assert status == 0
    given = {"id": "007", "columns": {"qe_target_language": "de"}}
    assert record == tiny.assess("apple\u2028bread", "appleo zorp", target_language="de").to_dict() | given


def test_bad_rows_are_reported_and_the_rest_are_scored(score, write):
    rows = ['{"source": "apple", "target": "appleo"}', "", "{oops", '{"source": "drum"}', '{"src": "", "mt": "x"}']
    status, records, err = score(write("in.jsonl", "\n".join(rows)))
    assert status == 1
    assert [(record["id"], record.get("line")) for record in records] == [("1", None), ("2", 3), ("3", 4), ("4", 5)]
    assert "in.jsonl, line 4: It has no translation" in err


def test_parallel_text_with_two_systems(score, write):
    sources, first, second = write("s", "apple , drum\ncloud\n"), write("a", "appleo,x\n\n"), write("b", "zorp\ncloudo")
    status, records, _ = score("-s", sources, "-t", first, second, "--pretokenized", "--lime")
    assert status == 0
    assert [(record["system"][-1], record["id"], len(record["words"])) for record in records] == [
        *[("a", "1", 1), ("a", "2", 0), ("b", "1", 1), ("b", "2", 1)]
    ]
    assert records[0]["components"]["transquest"]["explainer"] == "lime"


def test_out_appears_whole_and_never_replaces_an_input(score, write, tmp_path):
    path = write("in.jsonl", '{"source": "apple", "translation": "appleo"}')
    assert score(path, "--out", tmp_path / "out.jsonl")[:2] == (0, [])
    assert json.loads((tmp_path / "out.jsonl").read_text())["source"] == "apple"
    (tmp_path / "link.jsonl").symlink_to(path)
    assert score(path, "--out", tmp_path / "link.jsonl")[0] == 2
    assert score(path, "--out", tmp_path / "out.jsonl", "--preset", "none")[0] == 2
    assert json.loads((tmp_path / "out.jsonl").read_text())["source"] == "apple"
    assert sorted(each.name for each in tmp_path.iterdir()) == ["in.jsonl", "link.jsonl", "out.jsonl"]


def run_python(code, **environment):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("'--help'", "usage:"),
        ("'score', 'absent.jsonl'", "No such file"),
        ("'score', __import__('os').__file__", "error: "),
    ],
)
def test_help_and_refusals_do_not_import_torch(arguments, message):
    result = run_python(
        f"import sys; sys.modules['torch'] = None; from explainable_qe.cli import main; main([{arguments}])"
    )
    assert message in result.stdout + result.stderr
    assert "Traceback" not in result.stderr


def test_without_a_network_the_message_says_what_to_do(tmp_path):
    code = "from explainable_qe.cli import main; raise SystemExit(main(['serve']))"
    result = run_python(code, HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")
    assert result.returncode == 2
    assert "Check the connection" in result.stderr
    assert "Traceback" not in result.stderr


def toy_file(path, count):
    rows = [toy.faulty(random.Random(number)) for number in range(count)]
    return toy.write_rows(path, [{"src": " ".join(row[0]), "mt": " ".join(row[1])} for row in rows])


def test_a_comet_score_command_line_works(score, write, tmp_path):
    sources, system = write("s", "apple bread cloud drum\n"), write("t", "appleo zorp cloudo drumo\n")
    assert score("-s", sources, "-t", system, "--to_json", tmp_path / "out.json")[0] == 0
    [row] = json.loads((tmp_path / "out.json").read_text())[str(system)]
    assert row["COMET"] == pytest.approx(score("-s", sources, "-t", system)[1][0]["score"] / 100)
    assert [(each["text"], each["start"], each["end"]) for each in row["errors"]] == [("zorp", 7, 11)]


def test_an_interrupted_run_resumes_where_it_stopped(score, tmp_path, monkeypatch):
    path, out, seen = toy_file(tmp_path / "in.jsonl", 50), tmp_path / "out.jsonl", []
    whole, real = score(path)[1], Estimator._extend

    def dying(self, assessment, *options):
        seen.append(assessment.id)
        if len(seen) == 21:
            raise KeyboardInterrupt
        return real(self, assessment, *options)

    monkeypatch.setattr(Estimator, "_extend", dying)
    assert score(path, "--out", out)[0] == 130
    assert not out.exists()
    with (tmp_path / ".out.jsonl.resume").open("ab") as journal:
        journal.write(b'[{"id": "21", "sou')  # as a kill in the middle of a line leaves it
    assert "Resuming after 20 of 50" in score(path, "--out", out)[2]
    assert len(seen) == 51
    for line, expected in zip(out.read_text().splitlines(), whole, strict=True):
        record = json.loads(line)
        assert record["score"] == pytest.approx(expected["score"], abs=1e-3)  # other batch mates move the last digit
        assert all(record[name] == expected[name] for name in ("id", "source", "translation", "words", "word_tags"))
    assert sorted(each.name for each in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


def test_a_journal_of_other_rows_is_not_trusted(score, write, tmp_path):
    write(".out.jsonl.resume", 'another job\n[{"id": "1", "score": 0}, []]\n')
    score(write("in.jsonl", '{"src": "apple", "mt": "appleo"}'), "--out", tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_text())["source"] == "apple"


def test_a_full_disk_keeps_the_old_output_and_names_the_remedy(tiny_models, write, tmp_path):
    path, out = toy_file(tmp_path / "in.jsonl", 200), write("out.jsonl", "earlier")
    result = run_python(
        "import resource; from explainable_qe.cli import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (50_000,) * 2);"
        f"raise SystemExit(main(['score', '{path}', '--out', '{out}', '--models', '{tiny_models}']))"
    )
    assert (result.returncode, out.read_text()) == (2, "earlier")
    assert "Free some space, and run the same command again" in result.stderr


def test_a_terminal_gets_a_summary_with_the_worst_segments_and_no_commands(tiny_models, write, monkeypatch):
    path = write("in.tsv", "src\tmt\napple bread cloud drum\tappleo zorp cloudo drumo\napple\t\x1b[2Jappleo\n")
    ours, theirs = pty.openpty()
    with os.fdopen(theirs, "w") as terminal:
        monkeypatch.setattr(sys, "stdout", terminal)
        monkeypatch.setattr(sys, "stderr", terminal)
        assert main(["score", str(path), "--models", str(tiny_models)]) == 0
        terminal.flush()
        shown = os.read(ours, 10_000).decode()
    assert "2 scored" in shown
    assert "[zorp]" in shown
    assert "\x1b[2J" not in shown
    assert "word_errors" not in shown


def launch_two(*arguments):
    """`--multi_gpu` only picks the launcher that starts several processes on one machine."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = (
        f"-m accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_port {port} -m explainable_qe"
    )
    command = [sys.executable, *launcher.split(), *map(str, arguments), "--device", "cpu"]
    return subprocess.run(command, capture_output=True, text=True, timeout=200, check=True)


def test_two_processes_score_a_file_in_order(score, tiny_models, tmp_path):
    path = toy_file(tmp_path / "in.jsonl", 601)
    records = [json.loads(line) for line in launch_two("score", path, "--models", tiny_models).stdout.splitlines()]
    alone = score(path)[1]
    assert [(each["id"], each["source"]) for each in records] == [(each["id"], each["source"]) for each in alone]
    assert [each["score"] for each in records] == pytest.approx([each["score"] for each in alone], abs=0.5)


def test_two_processes_train_one_model_in_half_the_steps(lab, tiny_models, tmp_path):
    launch_two("train", lab / "first.toml", "--data", lab, "--out", tmp_path)
    [alone], [together] = (
        json.loads((each / "config.json").read_text())["runs"] for each in (tiny_models / "first", tmp_path)
    )
    assert together["steps"] == (alone["steps"] + 1) // 2
    assert together["dev"]["mlqe-pe word auc"] > 0.95


def test_compare_ranks_systems_and_tests_the_difference(tiny_models, write, tmp_path, capsys):
    rows = [toy.faulty(random.Random(number)) for number in range(40)]
    sources, bad, good = (write(name, "".join(" ".join(row[i]) + "\n" for row in rows)) for i, name in enumerate("sbg"))
    arguments = [
        "compare",
        "-s",
        sources,
        "-t",
        bad,
        good,
        good,
        "--models",
        tiny_models,
        "--out",
        tmp_path / "out.json",
    ]
    assert main(list(map(str, arguments))) == 0
    found = json.loads((tmp_path / "out.json").read_text())
    assert found["systems"][-1]["name"] == str(bad)
    assert [each["p"] < 0.01 for each in found["contrasts"]] == [False, True, True]
    assert all(each["score"]["low"] < each["score"]["mean"] < each["score"]["high"] for each in found["systems"])
    assert "could be chance" in capsys.readouterr().out
