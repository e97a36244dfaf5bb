import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "explainable_qe"
LAYERS = [
    "cli",
    "web",
    "training",
    "evaluation",
    "corpora",
    "review",
    "scoring",
    "estimator",
    "explanation",
    "components",
    "modeling",
    "formats",
    "views",
    "annotation",
    "checks",
    "text",
    "utils",
    "records",
]


def imported(source, package):
    """The dotted name of everything that `source` imports."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            yield from (each.value for each in node.args[:1] if isinstance(each, ast.Constant))


def imports(layer):
    for path in [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]:
        package = ".".join(path.relative_to(ROOT).parent.parts)
        yield from (name.split(".") for name in imported(path.read_text(encoding="utf-8"), package))


@pytest.mark.parametrize(
    "source",
    [
        "import explainable_qe.web",
        "from explainable_qe import web",
        "from explainable_qe.web.page import build",
        "from .. import web",
        "def late():\n    import_module('explainable_qe.web')",
    ],
)
def test_every_form_of_import_is_seen(source):
    assert [name.split(".")[:2] for name in imported(source, "explainable_qe.text")] == [["explainable_qe", "web"]]


def test_every_folder_has_a_place_in_the_order():
    assert {path.stem for path in PACKAGE.iterdir() if not path.name.startswith("__")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    used = {name[1] for name in imports(layer) if name[0] == "explainable_qe" and len(name) > 1}
    assert used <= {*LAYERS[LAYERS.index(layer) :], "__version__"}


@pytest.mark.parametrize("layer", LAYERS[LAYERS.index("formats") :])
def test_the_lower_layers_need_no_torch(layer):
    assert not {name[0] for name in imports(layer)} & {"torch", "transformers", "gradio"}


def test_shipped_models_are_small_and_hold_no_code():
    files = [path for path in (ROOT / "models").rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".json", ".safetensors", ".md"}
    assert max(path.stat().st_size for path in files) < 10e6
    assert sum(path.stat().st_size for path in files) <= 45e6
