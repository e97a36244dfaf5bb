"""Which models to serve: an ensemble, with any models that were trained apart from it in their components' place."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from explainable_qe.components.ensemble import ENSEMBLE, Components, Ensemble, read_ensemble
from explainable_qe.modeling.hub import fetch_models
from explainable_qe.modeling.weights import CONFIG, read_config
from explainable_qe.utils.errors import QEError

Models = str | Path | Sequence[str | Path] | None


class Catalog(NamedTuple):
    ensemble: Ensemble
    home: Path  # of ensemble.json
    guests: dict[str, Path]  # the models that lie elsewhere

    def folder(self, model: str) -> Path:
        return self.guests.get(model, self.home / model)


def read_catalog(models: Models, regressor: str | None = None) -> Catalog:
    """Each of `models` is an ensemble's folder, one model's, or a folder of models."""
    folders = [fetch_models(each) for each in ([models] if isinstance(models, str | Path) else models or [])]
    homes = [folder for folder in folders if (folder / ENSEMBLE).exists()]
    if len(homes) > 1:
        raise QEError(f"Both {homes[0]} and {homes[1]} hold an {ENSEMBLE}. Give one, and single models beside it.")
    home = homes[0] if homes else fetch_models(None)

    guests, by_component = dict[str, Path](), defaultdict(list)
    for model in (model for folder in folders if folder not in homes for model in _models_in(folder)):
        name = model.resolve().name
        while name in guests or (home / name).exists():
            name += "-own"
        guests[name] = model
        by_component[read_config(model).model.component].append(name)
    stand_ins: dict[str, dict[str, Any]] = {}
    for component, names in by_component.items():
        if component != "levenshtein" and len(names) > 1:
            raise QEError(
                f"{' and '.join(names)} are all {component} models. Give one; only levenshtein mixes several."
            )
        stand_ins[component] = (
            {"models": dict.fromkeys(names, 1)} if component == "levenshtein" else {"model": names[0]}
        )
    if regressor:
        stand_ins["transquest"] = {"classifier": regressor}

    def swap(components: Components | None) -> Components | None:
        return components and {name: stand_ins.get(name, settings) for name, settings in components.items()}

    ensemble = read_ensemble(home)
    presets = {
        name: preset.model_copy(update={"components": swap(preset.components)})
        for name, preset in ensemble.presets.items()
    }
    return Catalog(
        ensemble.model_copy(update={"components": swap(ensemble.components), "presets": presets}), home, guests
    )


def _models_in(folder: Path) -> list[Path]:
    models = [folder] if (folder / CONFIG).exists() else sorted(path.parent for path in folder.glob(f"*/{CONFIG}"))
    if not models:
        raise QEError(f"{folder} holds no trained model. Give a folder that `train` or `tune` wrote.")
    return models
