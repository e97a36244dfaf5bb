import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import toy

import explainable_qe as qe

COMPONENT = """
from explainable_qe.components.base import Component


class Proofreader(Component):
    name = "proofreader"
"""
PROGRAM = """
import sys
import explainable_qe.components
from explainable_qe.cli import main

explainable_qe.components.__path__.append(".")
assert main(["train", "recipe.toml", "--data", sys.argv[1], "--out", "models/proofreader"]) == 0
assert main(["tune", sys.argv[1] + "/tune.toml", "--data", sys.argv[1], "--models", "models"]) == 0
assert main(["score", "rows.jsonl", "--models", "models"]) == 0
"""


def test_one_file_adds_a_component_that_is_trained_tuned_and_served(lab, tiny_models, tmp_path, write):
    write("proofreader.py", COMPONENT)
    write("recipe.toml", toy.recipe_text(lab, "proofreader"))
    toy.write_rows(tmp_path / "rows.jsonl", [{"src": "apple bread cloud drum", "mt": "appleo zorp cloudo drumo"}])
    shutil.copytree(tiny_models / "divergent", tmp_path / "models/divergent")
    components = {name: {"model": name} for name in ("divergent", "proofreader")}
    preset = {"aligner": toy.encoder_settings(lab, "sentences"), "components": components}
    write("models/ensemble.json", json.dumps({"format_version": 2, "presets": {"default": preset}}))
    root = str(Path(qe.__file__).parents[1])
    program = f"import sys; sys.path.insert(0, {root!r})\n{PROGRAM}"
    output = subprocess.run(
        [sys.executable, "-c", program, lab], cwd=tmp_path, stdout=subprocess.PIPE, check=True
    ).stdout
    record = json.loads(output)
    assert list(record["components"]) == ["divergent", "proofreader"]
    assert [value > 0.5 for value in record["components"]["proofreader"]["word_errors"]] == [False, True, False, False]
    with pytest.raises(qe.QEError, match="no component proofreader"):
        qe.load(models=tmp_path / "models")


def test_a_preset_loads_only_its_own_models(tiny_models):
    assert list(qe.load("jhu2021", tiny_models).runner.loader.models) == ["first", "second"]
