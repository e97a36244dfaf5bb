"""A recipe: the TOML file that says what to train, on what, and for how long."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from explainable_qe.modeling.settings import LABSE, XLM_R, EncoderSettings, ModelSettings
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.settings import M, Settings, validate

RECIPES = Path(__file__).parent / "recipes"
# These two must stay free of human word labels, and `divergent` of any human label.
_ONLY_CORPORA = {"transquest": ("mlqe-pe", "file"), "divergent": ("ntrex", "bitext")}
_OWN, SOUND = ("file", "bitext"), ("ntrex", "post-edits", "bitext")


class DataSettings(Settings):
    """`rows` and `dev_rows` count for each language pair of MLQE-PE and MQM, and otherwise in all."""

    corpus: Literal["mlqe-pe", "mqm", "ntrex", "post-edits", "unseen", "file", "bitext"]
    rows: PositiveInt | None = None
    dev_rows: PositiveInt = 200
    pairs: tuple[str, ...] | None = None
    path: Path | None = None
    dev_path: Path | None = None
    corruptions: Literal["ours", "published", "both"] = "ours"
    closest: float = Field(default=1.0, gt=0, le=1)
    task: Literal["tag", "translate"] = "tag"
    teacher: str | None = None

    @model_validator(mode="after")
    def _check(self) -> "DataSettings":
        if (self.corpus in _OWN) != bool(self.path or self.dev_path):
            raise ValueError(f"a `path` goes with the corpora {' and '.join(_OWN)}, and only with them")
        if self.task == "translate" and self.corpus not in SOUND:
            raise ValueError(f"translation is learned from {', '.join(SOUND)}")
        if self.teacher and self.task != "translate":
            raise ValueError('a teacher needs task = "translate"')
        return self


class TrainingSettings(Settings):
    seed: int = 1
    epochs: PositiveInt = 1
    batch_tokens: PositiveInt = 1000
    learning_rate: PositiveFloat = 1e-3
    warmup: float = Field(default=0.04, ge=0, lt=1)
    dev_checks: PositiveInt = 3
    bad_weight: PositiveFloat = 1.0
    margin: NonNegativeFloat = 1.0


class Helpers(Settings):
    """The unadapted encoders, the parser and the WordNet folder that cut paragraphs and make synthetic errors."""

    aligner: EncoderSettings = LABSE
    proposer: EncoderSettings = XLM_R
    parser: str = "en_core_web_sm"
    wordnet: str = "/usr/share/wordnet"


class TuningRecipe(Settings):
    helpers: Helpers = Helpers()
    data: tuple[DataSettings, ...] = Field(min_length=1)


class Recipe(TuningRecipe):
    model: ModelSettings
    training: TrainingSettings = TrainingSettings()

    @model_validator(mode="after")
    def _check(self) -> "Recipe":
        allowed = _ONLY_CORPORA.get(self.model.component)
        for data in self.data:
            if allowed and data.corpus not in allowed:
                raise ValueError(f"{self.model.component} trains on {' or '.join(allowed)} only")
            if data.corpus == "unseen" or (data.corpus in _OWN and not data.path):
                raise ValueError(f"{data.corpus} has no training rows" + " without a `path`" * (data.corpus in _OWN))
            if data.task == "translate" and not self.model.fills:
                raise ValueError("learning to translate needs `fills = true` in [model]")
        return self


def read_recipe(name: str, kind: type[M], data: DataSettings | None = None) -> M:
    """A recipe from a file, or a shipped one by name. `data` takes the place of its own."""
    path = Path(name) if Path(name).is_file() else RECIPES / f"{name}.toml"
    if not path.is_file():
        shipped = ", ".join(sorted(recipe.stem for recipe in RECIPES.glob("*.toml")))
        raise QEError(f"There is no recipe {name}. Give a TOML file, or one of: {shipped}.")
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise QEError(f"{path} is not valid TOML: {error}.") from error
    return validate(kind, values | ({"data": [data]} if data else {}), path)
