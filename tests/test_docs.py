"""The manual's examples. `sh` and `python` blocks are run; commands that take hours are only parsed."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
import yaml

import explainable_qe as qe
from explainable_qe.cli import build_parser, main
from explainable_qe.modeling.encoders.bert import FILES
from explainable_qe.modeling.settings import XLM_R
from explainable_qe.modeling.weights import read_config
from explainable_qe.training.recipe import RECIPES, Recipe, TuningRecipe, read_recipe
from explainable_qe.web.hosting import Hosting
from explainable_qe.web.page import Server

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "models/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(*kinds):
    return [
        pytest.param(code, id=f"{page.name}-{number}")
        for page in PAGES
        for number, (kind, code) in enumerate(re.findall(r"```(\w*)\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
        if kind in kinds
    ]


def commands(code):
    lines = re.findall(r"(?:^|/|-m )explainable[-_]qe (.*)", code.replace("\\\n", " "), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


@pytest.fixture
def examples(shipped, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "docs/examples", tmp_path / "examples"))
    real = qe.load
    monkeypatch.setattr(
        qe, "load", lambda preset="default", *rest: shipped if preset == "default" else real(preset, *rest)
    )


@pytest.mark.parametrize("code", blocks("sh"))
def test_shell_examples_run(examples, code):
    assert {main(command) for command in commands(code)} == {0}


@pytest.mark.parametrize("code", [each for each in blocks("") if commands(each.values[0])])
def test_long_commands_parse(code):
    assert all(build_parser().parse_args(command).run for command in commands(code))


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(examples, shipped, capsys, code):
    server = Server(Hosting.read()) if "Client" in code else None
    if server:
        server.use(shipped)
    exec(code.replace("http://127.0.0.1:7860", server.launch()) if server else code, {})
    if server:
        server.close()
    assert re.search(r"\d", capsys.readouterr().out)


@pytest.mark.parametrize("code", blocks("toml"))
def test_recipes_in_the_docs_are_valid(code):
    assert Recipe.model_validate(tomllib.loads(code)).data


@pytest.mark.parametrize("name", [path.stem for path in RECIPES.glob("*.toml")])
def test_shipped_recipes_are_valid(name):
    assert read_recipe(name, TuningRecipe if name == "ensemble" else Recipe).data


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_repository_is_a_space():
    front = yaml.safe_load((ROOT / "README.md").read_text("utf-8").split("---")[1])
    assert (front["sdk"], front["python_version"], (ROOT / front["app_file"]).exists()) == ("gradio", "3.12", True)
    assert f"gradio=={front['sdk_version']}" in (ROOT / "constraints.txt").read_text()
    encoders = {XLM_R, *(read_config(path.parent).model.encoder for path in ROOT.glob("models/*/config.json"))}
    assert set(front["preload_from_hub"]) == {f"{each.name} {','.join(FILES)} {each.revision}" for each in encoders}
    assert not re.search(r"==|^[-.]", (ROOT / "requirements.txt").read_text(), re.MULTILINE)
