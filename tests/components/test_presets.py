"""The papers' own ensembles, other people's regressors, users' own models, and fixes."""

import json
import random
import shutil

import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

import explainable_qe as qe
from explainable_qe.cli import main
from explainable_qe.components.ensemble import read_ensemble
from explainable_qe.modeling.storage.hub import fetch_models
from explainable_qe.records import Edit
from explainable_qe.text.rewriting import apply_edits, fit_in

PAIR = "apple bread cloud drum eagle", "appleo breado zorp drumo eagleo"


def test_umd2021_is_the_mean_of_lime_and_divergent_with_nothing_fitted(tiny_models, tiny):
    assessment, default = qe.load("umd2021", tiny_models).assess(*PAIR), tiny.assess(*PAIR, lime=True)
    assert list(assessment.components) == ["transquest", "divergent"]
    assert assessment.components["transquest"].explainer == "lime"
    assert (
        assessment.components["transquest"].errors.words.tolist()
        == default.components["transquest"].errors.words.tolist()
    )
    assert assessment.score == pytest.approx(np.mean([each.score for each in assessment.components.values()]))
    toy_preset, shipped = (read_ensemble(folder).presets["umd2021"] for folder in (tiny_models, fetch_models(None)))
    assert toy_preset.model_copy(update={"aligner": shipped.aligner}) == shipped


def test_jhu2021_is_a_linear_mix_of_any_models_given(tiny_models):
    def words(*models):
        return (
            qe.load("jhu2021", [tiny_models, *(tiny_models / name for name in models)])
            .assess(*PAIR)
            .verdict.errors.words
        )

    first, second = words("first"), words("second")
    weights = read_ensemble(tiny_models).presets["jhu2021"].components["levenshtein"]["models"]
    assert words() == pytest.approx(np.average([first, second], 0, list(weights.values())), abs=1e-4)
    assert words("first", "second") == pytest.approx((first + second) / 2, abs=1e-4)


def own_rows(count, label):
    rows = [toy.faulty(random.Random(number)) for number in range(count)]
    return [{"src": " ".join(row[0]), "mt": " ".join(row[1])} | label(row) for row in rows]


@pytest.mark.parametrize(
    ("component", "label"),
    [
        ("levenshtein", lambda row: {"Post-edit": " ".join(row[2])}),
        ("transquest", lambda row: {"score": toy.quality(row[3])}),
    ],
)
def test_a_model_trained_on_the_users_file_is_served_and_tuned(
    lab, tiny_models, tiny, write, tmp_path, component, label
):
    path, own = toy.write_rows(tmp_path / "own.jsonl", own_rows(400, label)), tmp_path / "own"
    recipe = write("own.toml", toy.recipe_text(lab, component, epochs=10))
    assert main(["train", str(recipe), "--file", str(path), "--out", str(own)]) == 0
    assert str(tmp_path) not in json.dumps(json.loads((own / "config.json").read_text())["runs"])
    served = qe.load(models=[tiny_models, own])
    faulty, sound = (
        served.assess(PAIR[0], text).components[component].score
        for text in (PAIR[1], PAIR[1].replace("zorp", "cloudo"))
    )
    assert tiny.assess(*PAIR).components[component].score != faulty < sound - 5
    models = ["--models", str(tiny_models), "--models", str(own)]
    assert main(["tune", str(lab / "tune.toml"), "--file", str(path), *models, "--out", str(tmp_path / "tuned")]) == 0
    shutil.rmtree(own)
    assert qe.load(models=tmp_path / "tuned").assess(*PAIR).components[component].score == pytest.approx(faulty)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"score": 130}, "line 41: Its score is '130'"),
        ({}, "line 41: It has no label"),
        ({"pe": "x", "src": ""}, "line 41: There is no source"),
    ],
)
def test_a_bad_row_is_refused_before_training(lab, tmp_path, capsys, row, message):
    path = toy.write_rows(
        tmp_path / "own.jsonl", [*own_rows(40, lambda _: {"score": 50}), {"src": "a", "mt": "b"} | row]
    )
    assert main(["train", str(lab / "first.toml"), "--file", str(path), "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("marked", "words", "expected"),
    [
        ("Er kam [nicht] heim.", "", "Er kam heim."),
        ("Er kam [nicht].", "", "Er kam."),
        ("[Nicht] er kam", "", "er kam"),
        ("Er kam[] heim.", "spät", "Er kam spät heim."),
        ("Er kam[].", "spät", "Er kam spät."),
        ("[]kam", "Er", "Er kam"),
        ("Ja [und] gern", ",", "Ja, gern"),
        ("Ja[,] gern", "und", "Ja und gern"),
        ('a "[b]" c', "d", 'a "d" c'),
        ("开往[北京]的火车", "上 海", "开往上海的火车"),
        ("火车[]出发", "早上", "火车早上出发"),
        ("ฉัน[ดื่ม]กาแฟ", "", "ฉันกาแฟ"),
        ("في[] الغرفة", "هذه", "في هذه الغرفة"),
    ],
)
def test_an_edit_is_spaced_as_its_script_is(marked, words, expected):
    raw = marked.replace("[", "").replace("]", "")
    assert apply_edits(raw, [Edit(0, *fit_in(raw, marked.index("["), marked.index("]") - 1, words), 0)]) == expected


@given(st.lists(st.sampled_from([*toy.translate(toy.WORDS[:5]), "zorp", ",", "字", " "]), max_size=9).map(" ".join))
def test_a_fix_raises_the_score_and_touches_only_marked_text(tiny, translation):
    assessment = tiny.assess(PAIR[0], translation, fix=True)
    assert assessment.to_dict()["fix"] == (assessment.fix and assessment.fix._asdict())
    for edit in assessment.edits:
        error = assessment.errors[edit.error]
        assert not (
            translation[edit.start : error.translation.start] + translation[error.translation.end : edit.end]
        ).strip()
    if assessment.fix:
        assert (
            assessment.score
            <= assessment.fix.score
            == pytest.approx(tiny.assess(PAIR[0], assessment.fix.translation).score)
        )
