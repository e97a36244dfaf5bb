"""See where and why a machine translation is wrong, with no reference."""

from typing import TYPE_CHECKING, Any

from explainable_qe.core.errors import QEError
from explainable_qe.core.records import Assessment, Failure, Segment

if TYPE_CHECKING:
    from explainable_qe.estimator import Estimator, load

__version__ = "0.1.0"
__all__ = ["Assessment", "Estimator", "Failure", "QEError", "Segment", "load"]


def __getattr__(name: str) -> Any:
    """These two need torch, which `--help` should not wait for."""
    if name in ("Estimator", "load"):
        from explainable_qe import estimator

        return getattr(estimator, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
