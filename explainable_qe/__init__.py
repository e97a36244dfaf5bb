"""See where and why a machine translation is wrong, with no reference."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from explainable_qe.records import Assessment, Failure, Segment
from explainable_qe.utils.errors import QEError

if TYPE_CHECKING:
    from explainable_qe.estimator import Estimator, load
    from explainable_qe.explanation.lime.any_scorer import Explanation, explain
    from explainable_qe.formats.glossaries import read_glossary
    from explainable_qe.formats.reading import read
    from explainable_qe.formats.writing import write

__version__ = "0.2.0"
__all__ = [
    "Assessment",
    "Estimator",
    "Explanation",
    "Failure",
    "QEError",
    "Segment",
    "explain",
    "load",
    "read",
    "read_glossary",
    "write",
]

# Imported on first use, since `--help` should not wait for torch.
_MODULES = {
    "Estimator": "estimator",
    "load": "estimator",
    "read": "formats.reading",
    "read_glossary": "formats.glossaries",
    "write": "formats.writing",
    "Explanation": "explanation.lime.any_scorer",
    "explain": "explanation.lime.any_scorer",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
