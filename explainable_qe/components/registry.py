"""Finding a component by its name."""

from importlib import import_module
from pkgutil import iter_modules

import explainable_qe.components
from explainable_qe.components.base import Component
from explainable_qe.utils.errors import QEError


def component_type(name: str) -> type[Component]:
    """The subclass of Component that has this name, in any module of this package."""
    package = explainable_qe.components
    for module in iter_modules(package.__path__, f"{package.__name__}."):
        import_module(module.name)
    known = {each.name: each for each in Component.__subclasses__()}
    if name not in known:
        raise QEError(f"This version has no component {name}. It has {', '.join(sorted(known))}.")
    return known[name]
