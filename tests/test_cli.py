import json
import os
import subprocess
import sys

import pytest

from explainable_qe.cli import main
from explainable_qe.core.errors import QEError
from explainable_qe.formats.jsonl import read_jsonl
from explainable_qe.formats.parallel import read_parallel


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture
def score(tiny_models, capsys):
    def score(*arguments):
        status = main(["score", "--models", str(tiny_models), *map(str, arguments)])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return score


def test_json_lines_give_the_python_apis_records(score, write, tiny):
    path = write("in.jsonl", '{"id": "007", " SRC": "apple\u2028bread", "mt": "appleo zorp"}\n\n')
    status, [record], _ = score(path, "--target-language", "de")
    assert status == 0
    assert record == tiny.assess("apple\u2028bread", "appleo zorp", target_language="de").to_dict() | {"id": "007"}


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_text_as_people_save_it(write, encoding, ending):
    lines = ["Die Brücke über den Fluss ist für Fußgänger gesperrt.", "", "Größere Schäden gab es nicht."]
    path = write("text", (ending.join(lines) + ending * 2).encode(encoding))
    assert [row.source for row in read_parallel(path, [path])[0]] == lines


@pytest.mark.parametrize("text", ["ÀÉÎÕÜ ÀÉÎÕÜ", "¶§± ☃☃", "<meta charset=cp1251> é"])
def test_valid_utf8_is_never_taken_for_something_else(write, text):
    path = write("text", text)
    assert read_parallel(path, [path])[0][0].source == text


def test_utf16_without_its_mark_is_refused_not_misread(write):
    path = write("text", "Plain words".encode("utf-16-le"))
    with pytest.raises(QEError, match="--encoding utf-16-le"):
        read_parallel(path, [path])
    assert read_parallel(path, [path], "utf-16-le")[0][0].source == "Plain words"


def test_lines_end_at_line_feeds_only(write):
    path = write("text", "one\u2028two\x85three\x0cfour\rfive\n")
    assert len(read_parallel(path, [path])[0]) == 1


@pytest.mark.parametrize("translations", ["a\nb\n", "a\nb\n\n\nc\n"])
def test_uneven_files_are_refused_with_both_counts(write, translations):
    with pytest.raises(QEError, match=rf"has 3 lines but .* has {translations.count(chr(10))}"):
        read_parallel(write("s", "a\nb\nc\n"), [write("t", translations)])


def test_json_values_stay_text_and_ambiguous_names_are_named(write):
    text = '{"id": 1.50, "source": 1.50, "mt": "x"}\n{"src": "a", "mt": "b", "target": "c"}'
    number, ambiguous = read_jsonl(write("in.jsonl", text))
    assert (number.id, number.source) == ("1.50", "1.50")
    assert 'Both "mt" and "target"' in ambiguous.error


def run_python(code, **environment):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("'--help'", "usage:"),
        ("'score', 'absent.jsonl'", "No such file"),
        ("'score', __import__('os').__file__", "JSON Lines"),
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
