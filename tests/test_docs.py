"""The manual's examples. `sh` and `python` blocks are run, and commands that take hours are only parsed.

An example must print what the `text` block after it shows, or nothing if there is none. A decimal number above 1 in
such a block is a model's score, and stands for any score. Three dots stand for any text.
"""

import doctest
import re
import shlex
import shutil
import tomllib
from itertools import pairwise
from pathlib import Path

import pytest
import yaml

import explainable_qe as qe
from explainable_qe.cli import build_parser, main
from explainable_qe.modeling.encoders.bert import FILES
from explainable_qe.modeling.settings import XLM_R
from explainable_qe.training.recipe import RECIPES, Recipe, TuningRecipe, read_recipe
from explainable_qe.web.hosting import Hosting
from explainable_qe.web.page import Server

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "CONTRIBUTING.md",
    ROOT / "models/README.md",
    *sorted(ROOT.glob("docs/*.md")),
]


def blocks(*kinds, with_output=False):
    found = []
    for page in PAGES:
        fenced = re.findall(r"```(\w*)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
        for number, ((kind, code), (next_kind, output)) in enumerate(pairwise([*fenced, ("", "")])):
            values = (code, output if next_kind == "text" else "") if with_output else (code,)
            found += [pytest.param(*values, id=f"{page.name}-{number}")] * (kind in kinds)
    return found


def matches(printed, shown):
    def without_scores(text):
        return re.sub(r"\d+\.\d+", lambda number: "SCORE" if 1 < float(number[0]) <= 100 else number[0], text)

    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return doctest.OutputChecker().check_output(without_scores(shown), without_scores(printed), flags)


def test_only_scores_may_differ_from_the_manual():
    assert matches("a 12.5 b\nc\n", "a 80.1 ...\n")
    assert not any(matches(printed, "a 80.1 0.50\n") for printed in ("b 80.1 0.50", "a 80.1 0.40", "a 180.1 0.50", ""))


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


@pytest.mark.parametrize(("code", "output"), blocks("sh", with_output=True))
def test_shell_examples_print_and_write_what_the_manual_says(examples, capsys, code, output):
    assert {main(command) for command in commands(code)} == {0}
    printed = capsys.readouterr().out
    assert matches(printed, output), printed
    assert all(Path(name).stat().st_size for name in re.findall(r"--(?:out|to_json) (\S+)", code))


@pytest.mark.parametrize("code", [each for each in blocks("") if commands(each.values[0])])
def test_long_commands_parse(code):
    assert all(build_parser().parse_args(command).run for command in commands(code))


@pytest.mark.parametrize(("code", "output"), blocks("python", with_output=True))
def test_python_examples_print_what_the_manual_says(examples, shipped, capsys, code, output):
    server = Server(Hosting.read()) if "Client" in code else None
    if server:
        server.use(shipped)
        code = code.replace("http://127.0.0.1:7860", server.launch())
        capsys.readouterr()
    exec(code, {})
    printed = capsys.readouterr().out
    if server:
        server.close()
    assert matches(printed, output), printed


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


def test_the_repository_is_a_space(shipped):
    front = yaml.safe_load((ROOT / "README.md").read_text("utf-8").split("---")[1])
    assert (front["sdk"], front["python_version"], (ROOT / front["app_file"]).exists()) == ("gradio", "3.12", True)
    assert f"gradio=={front['sdk_version']}" in (ROOT / "constraints.txt").read_text()
    encoders = {XLM_R, *shipped.runner.loader.encoders}
    assert set(front["preload_from_hub"]) == {f"{each.name} {','.join(FILES)} {each.revision}" for each in encoders}
    assert not re.search(r"==|^[-.]", (ROOT / "requirements.txt").read_text(), re.MULTILINE)
