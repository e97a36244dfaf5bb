"""Which models to serve: an ensemble, with any models that were trained apart from it in their components' place."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from explainable_qe.components.ensemble import ENSEMBLE, Ensemble, Preset, read_ensemble
from explainable_qe.components.registry import component_type
from explainable_qe.components.transquest import TransQuest
from explainable_qe.modeling.storage.hub import fetch_models
from explainable_qe.modeling.storage.weights import CONFIG, read_config
from explainable_qe.utils.errors import QEError

Models = str | Path | Sequence[str | Path] | None


class Catalog(NamedTuple):
    ensemble: Ensemble
    home: Path  # of ensemble.json
    outside_models: dict[str, Path]  # the models that lie elsewhere

    def folder(self, model: str) -> Path:
        return self.outside_models.get(model, self.home / model)

    def folders(self) -> dict[str, Path]:
        """Of every model that a preset names."""
        return {
            model: self.folder(model)
            for preset in self.ensemble.presets.values()
            for name, settings in preset.components.items()
            for model in component_type(name).models_in(settings)
        }

    def preset(self, name: str) -> Preset:
        if name not in self.ensemble.presets:
            raise QEError(
                f"{self.home / ENSEMBLE} has no preset {name!r}. Choose from: {', '.join(self.ensemble.presets)}."
            )
        return self.ensemble.presets[name]


def read_catalog(models: Models, regressor: str | None = None) -> Catalog:
    """Each of `models` is an ensemble's folder, one model's, or a folder of models."""
    folders = [fetch_models(each) for each in ([models] if isinstance(models, str | Path) else models or [])]
    homes = [folder for folder in folders if (folder / ENSEMBLE).exists()]
    if len(homes) > 1:
        raise QEError(f"Both {homes[0]} and {homes[1]} hold an {ENSEMBLE}. Give one, and single models beside it.")
    home = homes[0] if homes else fetch_models(None)

    outside_models, by_component = dict[str, Path](), defaultdict(list)
    for model in (model for folder in folders if folder not in homes for model in _models_in(folder)):
        name = model.resolve().name
        while name in outside_models or (home / name).exists():
            name += "-own"
        outside_models[name] = model
        by_component[read_config(model).model.component].append(name)
    stand_ins = {name: component_type(name).settings_for(names) for name, names in by_component.items()}
    if regressor:
        stand_ins[TransQuest.name] = {"classifier": regressor}

    def swap(preset: Preset) -> Preset:
        components = {name: stand_ins.get(name, settings) for name, settings in preset.components.items()}
        preset = preset.model_copy(update={"components": components})
        # Someone else's regressor has a scale of its own, which no weight of ours was fitted to.
        return preset.unfitted() if regressor and TransQuest.name in components else preset

    ensemble = read_ensemble(home)
    presets = {name: swap(preset) for name, preset in ensemble.presets.items()}
    return Catalog(ensemble.model_copy(update={"presets": presets}), home, outside_models)


def _models_in(folder: Path) -> list[Path]:
    models = [folder] if (folder / CONFIG).exists() else sorted(path.parent for path in folder.glob(f"*/{CONFIG}"))
    if not models:
        raise QEError(f"{folder} holds no trained model. Give a folder that `train` or `tune` wrote.")
    return models
