"""models-version-1 was trained, tuned and scored by commit 0e8629e."""

import json
from pathlib import Path

import pytest

import explainable_qe as qe
from explainable_qe.components.ensemble import read_ensemble

STORED = Path(__file__).parent / "models-version-1"


@pytest.mark.parametrize("preset", ["default", "jhu2021"])
def test_models_of_format_1_give_what_they_gave(monkeypatch, preset):
    monkeypatch.chdir(STORED)  # they name their encoder by a relative path
    monkeypatch.setenv("EXPLAINABLE_QE_PRECISION", "fp32")
    record = (
        qe.load(preset, "models").assess("apple bread cloud drum eagle", "appleo breado zorp drumo eagleo").to_dict()
    )
    for field, value in json.loads((STORED / "results.json").read_text())[preset].items():
        assert record[field] == pytest.approx(value, abs=1e-3)


def test_each_preset_of_format_1_gets_its_own_models():
    presets = read_ensemble(STORED / "models").presets
    assert {name: (list(each.components), each.fit, each.aligner.name) for name, each in presets.items()} == {
        "default": (["transquest", "divergent", "levenshtein"], "mix", "sentences"),
        "jhu2021": (["levenshtein"], "thresholds", "sentences"),
        "umd2021": (["transquest", "divergent"], "nothing", "sentences"),
    }
