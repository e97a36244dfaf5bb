"""A recipe: the TOML file that says what to train, on what, and for how long."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, field_validator, model_validator

from explainable_qe.components.registry import component_type
from explainable_qe.modeling.settings import LABSE, XLM_R, EncoderSettings, ModelSettings
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.settings import M, Settings, validate

RECIPES = Path(__file__).parent / "recipes"
_OWN = ("file", "bitext")
_BITEXTS = ("ntrex", "tatoeba", "tico-19", "django", "everyday-bitext", "bitext")
SOUND = (*_BITEXTS, "post-edits")
_WITHOUT_RATERS = (*_BITEXTS, "everyday", "mt-geneval")
# A regressor never reads the word labels of MLQE-PE or of synthetic errors. MQM's scores are made from word labels.
_ALLOWED_CORPORA = {"none": _WITHOUT_RATERS, "sentences": ("mlqe-pe", "file", *_WITHOUT_RATERS)}
_CORPORA = (*_WITHOUT_RATERS, "post-edits", "mlqe-pe", "mqm", "bio-mqm", "wmt21", "wmt24", "unseen", "file")


class DataSettings(Settings):
    """`rows` and `dev_rows` count for each language pair of the corpora that people rated, and otherwise in all."""

    corpus: str
    rows: PositiveInt | None = None
    dev_rows: PositiveInt = 200
    pairs: tuple[str, ...] | None = None
    path: Path | None = None
    dev_path: Path | None = None
    corruptions: Literal["ours", "published", "both", "fluency"] = "ours"
    closest: float = Field(default=1.0, gt=0, le=1)
    variants: Literal[1, 2] = 2
    repeats: PositiveInt = 1
    anchor: bool = False
    task: Literal["tag", "translate"] = "tag"
    teacher: str | None = None

    @model_validator(mode="after")
    def _check(self) -> "DataSettings":
        if self.corpus not in _CORPORA:
            raise ValueError(f"there is no corpus {self.corpus!r}. Choose from: {', '.join(_CORPORA)}")
        if (self.corpus in _OWN) != bool(self.path or self.dev_path):
            raise ValueError(f"a `path` goes with the corpora {' and '.join(_OWN)}, and only with them")
        if self.task == "translate" and self.corpus not in SOUND:
            raise ValueError(f"translation is learned from {', '.join(SOUND)}")
        if self.teacher and self.task != "translate" and self.corpus in _WITHOUT_RATERS:
            raise ValueError(f'a teacher for {self.corpus} needs task = "translate"')
        return self


class TrainingSettings(Settings):
    seed: int = 1
    epochs: PositiveInt = 1
    batch_tokens: PositiveInt = 1000
    learning_rate: PositiveFloat = 1e-3
    warmup: float = Field(default=0.04, ge=0, lt=1)
    dev_checks: PositiveInt = 3
    bad_weight: PositiveFloat = 1.0
    anchor_weight: NonNegativeFloat = 0.1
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

    @field_validator("model")
    @classmethod
    def _with_the_components_heads(cls, model: ModelSettings) -> ModelSettings:
        component = component_type(model.component)
        if not component.edits and (model.fills or model.subwords != "pooled"):
            raise ValueError(f"{model.component} takes neither `fills` nor `subwords`")
        return model.model_copy(update={"tags": component.tags})

    @model_validator(mode="after")
    def _check(self) -> "Recipe":
        allowed = _ALLOWED_CORPORA.get(component_type(self.model.component).human_labels)
        for data in self.data:
            if allowed and data.corpus not in allowed:
                raise ValueError(f"{self.model.component} trains on {', '.join(allowed)} only")
            if data.corpus in ("unseen", "wmt24") or (data.corpus in _OWN and not data.path):
                raise ValueError(f"{data.corpus} has no training rows" + " without a `path`" * (data.corpus in _OWN))
            if data.anchor and not self.model.anchored:
                raise ValueError("`anchor` needs `anchored = true` in [model]")
            if data.teacher and data.task == "tag" and allowed:
                raise ValueError(f"{self.model.component} may not learn from a tagger that saw human word labels")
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
