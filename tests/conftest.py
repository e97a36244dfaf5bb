import json
import os
import shutil
from pathlib import Path

import pytest
import toy
from hypothesis import settings
from playwright.sync_api import sync_playwright

import explainable_qe as qe
from explainable_qe.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """A folder with the tiny encoders and the toy corpora. TOY_MODELS names one to keep between runs."""
    folder = Path(os.environ.get("TOY_MODELS") or tmp_path_factory.mktemp("lab"))
    if not (folder / "models").exists():
        folder.mkdir(exist_ok=True)
        toy.write_encoders(folder)
        toy.write_corpora(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_models(lab):
    """All three components, trained and tuned for real through the command line."""
    folder = lab / "models"
    if (folder / "ensemble.json").exists():
        return folder
    for name, arguments in {
        "transquest": ("transquest", "masked"),
        "divergent": ("divergent", "sentences", "ntrex"),
        "first": ("levenshtein", "masked"),
        "second": ("levenshtein", "sentences"),
    }.items():
        (lab / f"{name}.toml").write_text(toy.recipe_text(lab, *arguments))
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("EXPLAINABLE_QE_PRECISION", "fp32")  # at this size, the fastest
            assert main(["train", str(lab / f"{name}.toml"), "--data", str(lab), "--out", str(folder / name)]) == 0
    components = {name: {"model": name} for name in ("transquest", "divergent")}
    components["levenshtein"] = {"models": {"first": 1, "second": 1}}
    ensemble = {"format_version": 1, "aligner": toy.encoder_settings(lab, "sentences"), "components": components}
    ensemble["proposer"] = toy.encoder_settings(lab, "masked")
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


@pytest.fixture(scope="session")
def translator(lab):
    """A tiny M2M-100 that has learned the toy language in both directions."""
    return toy.write_translator(lab / "m2m")


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    """No test touches the user's own jobs or cache."""
    os.environ["EXPLAINABLE_QE_HOME"] = str(tmp_path_factory.mktemp("home"))
    os.environ["EXPLAINABLE_QE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture
def score(tiny_models, capsys):
    """Run `score` on the tiny models. Gives its status, the records that it printed, and its messages."""

    def score(*arguments):
        status = main(["score", "--models", str(tiny_models), *map(str, arguments)])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return score
