"""Opening the files of a models folder that an earlier release wrote. The files themselves are left as they are.

Each list has one step for each earlier format version, from 1 up.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from explainable_qe.utils.errors import QEError
from explainable_qe.utils.storage import read_versioned

Migration = Callable[[dict[str, Any]], dict[str, Any]]


def _config_states_its_heads(config: dict[str, Any]) -> dict[str, Any]:
    return config | {"model": config["model"] | {"tags": config["model"]["component"] != "transquest"}}


def _presets_own_their_models(ensemble: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had one aligner and one list of components, from which `tune` made three presets."""
    components, old = ensemble["components"], ensemble.get("presets", {})
    presets: dict[str, dict[str, Any]] = {"default": {"components": components}}
    if "levenshtein" in components:
        presets["jhu2021"] = {"components": {"levenshtein": components["levenshtein"]}, "fit": "thresholds"}
    if {"transquest", "divergent"} <= components.keys():
        regressor = {key: value for key, value in components["transquest"].items() if key in ("model", "classifier")}
        both = {"transquest": regressor, "divergent": components["divergent"]}
        presets["umd2021"] = {"components": both, "fit": "nothing", "lime": True}
    for name in presets | old:
        stored = {key: value for key, value in old.get(name, {}).items() if value is not None}
        presets[name] = presets.get(name, {"components": components}) | stored | {"aligner": ensemble["aligner"]}
    return {key: ensemble[key] for key in ("proposer", "measured_pairs") if ensemble.get(key)} | {"presets": presets}


CONFIG_MIGRATIONS: list[Migration] = [_config_states_its_heads]
ENSEMBLE_MIGRATIONS: list[Migration] = [_presets_own_their_models]


def read_migrated(path: Path, migrations: Sequence[Migration]) -> dict[str, Any]:
    """A JSON file's values, in the newest format."""
    newest = len(migrations) + 1
    values: dict[str, Any] = read_versioned(path, newest)
    try:
        for migrate in migrations[values["format_version"] - 1 :]:
            values = migrate(values)
    except (KeyError, TypeError, AttributeError) as error:
        raise QEError(f"Cannot read {path} ({error!r}). Restore the file.") from error
    return values | {"format_version": newest}
