import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    "cli",
    "web",
    "training",
    "review",
    "scoring",
    "estimator",
    "components",
    "neural",
    "formats",
    "views",
    "core",
]


def imports(layer):
    package = ROOT / "explainable_qe"
    for path in [*package.glob(f"{layer}.py"), *package.glob(f"{layer}/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield node.module.split(".")
            elif isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    used = {name[1] for name in imports(layer) if name[0] == "explainable_qe" and len(name) > 1}
    assert used
    assert used <= set(LAYERS[LAYERS.index(layer) :])


@pytest.mark.parametrize("layer", ["formats", "views", "core"])
def test_the_lower_layers_need_no_torch(layer):
    assert not {name[0] for name in imports(layer)} & {"torch", "transformers", "gradio"}


def test_shipped_models_are_small_and_hold_no_code():
    files = [path for path in (ROOT / "models").rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".json", ".safetensors", ".md"}
    assert max(path.stat().st_size for path in files) < 10e6
    assert sum(path.stat().st_size for path in files) <= 45e6
