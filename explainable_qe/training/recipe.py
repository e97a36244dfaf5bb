"""A recipe: the TOML file that says what to train, on what, and for how long."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from explainable_qe.core.errors import QEError
from explainable_qe.core.settings import M, Settings, validate
from explainable_qe.neural.settings import EncoderSettings, ModelSettings

RECIPES = Path(__file__).parent / "recipes"
# These two must stay free of human word labels, and `divergent` of any human label.
_ONLY_CORPUS = {"transquest": "mlqe-pe", "divergent": "ntrex"}


class DataSettings(Settings):
    """`rows` and `dev_rows` count for each language pair, but in all for NTREX."""

    corpus: Literal["mlqe-pe", "mqm", "ntrex", "post-edits"]
    rows: PositiveInt | None = None
    dev_rows: PositiveInt = 200
    pairs: tuple[str, ...] | None = None
    corruptions: Literal["ours", "published", "both"] = "ours"
    closest: float = Field(default=1.0, gt=0, le=1)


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
    """The unadapted encoders that cut paragraphs and make synthetic errors."""

    aligner: EncoderSettings = EncoderSettings(
        name="sentence-transformers/LaBSE",
        revision="836121a0533e5664b21c7aacc5d22951f2b8b25b",
        shared_layers=6,
        apart=True,
    )
    proposer: EncoderSettings = EncoderSettings(
        name="FacebookAI/xlm-roberta-base", revision="e73636d4f797dec63c3081bb6ed5c7b0bb3f2089", shared_layers=4
    )
    parser: str = "en_core_web_sm"
    wordnet: str = "/usr/share/wordnet"


class TuningRecipe(Settings):
    helpers: Helpers = Helpers()
    data: tuple[DataSettings, ...] = Field(min_length=1)


class Recipe(TuningRecipe):
    model: ModelSettings
    training: TrainingSettings = TrainingSettings()

    @model_validator(mode="after")
    def _keep_labels_apart(self) -> "Recipe":
        allowed = _ONLY_CORPUS.get(self.model.component)
        if allowed and any(data.corpus != allowed for data in self.data):
            raise ValueError(f"{self.model.component} trains on {allowed} only")
        return self


def read_recipe(name: str, kind: type[M]) -> M:
    """A recipe from a file, or a shipped one by name."""
    path = Path(name) if Path(name).is_file() else RECIPES / f"{name}.toml"
    if not path.is_file():
        shipped = ", ".join(sorted(recipe.stem for recipe in RECIPES.glob("*.toml")))
        raise QEError(f"There is no recipe {name}. Give a TOML file, or one of: {shipped}.")
    try:
        return validate(kind, tomllib.loads(path.read_text(encoding="utf-8-sig")), path)
    except ValueError as error:
        raise QEError(f"{path} is not valid TOML: {error}.") from error
