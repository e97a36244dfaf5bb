import json

import pytest
import toy
from hypothesis import settings

import explainable_qe as qe
from explainable_qe.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """A folder with the tiny encoders and the toy corpora."""
    folder = tmp_path_factory.mktemp("lab")
    toy.write_encoders(folder)
    toy.write_corpora(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_models(lab):
    """All three components, trained and tuned for real through the command line."""
    folder = lab / "models"
    for name, arguments in {
        "transquest": ("transquest", "masked"),
        "divergent": ("divergent", "sentences", "ntrex"),
        "first": ("levenshtein", "masked"),
        "second": ("levenshtein", "sentences"),
    }.items():
        (lab / f"{name}.toml").write_text(toy.recipe_text(lab, *arguments))
        assert main(["train", str(lab / f"{name}.toml"), "--data", str(lab), "--out", str(folder / name)]) == 0
    components = {name: {"model": name} for name in ("transquest", "divergent")}
    components["levenshtein"] = {"models": {"first": 1, "second": 1}}
    ensemble = {"format_version": 1, "aligner": toy.encoder_settings(lab, "sentences"), "components": components}
    (folder / "ensemble.json").write_text(json.dumps(ensemble))
    (lab / "tune.toml").write_text(toy.recipe_text(lab))
    assert main(["tune", str(lab / "tune.toml"), "--data", str(lab), "--models", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def tiny(tiny_models):
    return qe.load(models=tiny_models)


@pytest.fixture(scope="session")
def shipped():
    return qe.load()
