"""What is refused before any model runs."""

import os

from pydantic import PositiveFloat, PositiveInt

from explainable_qe.utils.settings import Settings, validate

MEGABYTE = 1_000_000
_PREFIX = "EXPLAINABLE_QE_MAX_"
_HOSTED = {"characters": 5000, "upload_mb": 10, "rows": 5000, "unpacked_mb": 100, "disk_mb": 2000, "idle_hours": 24}


class Limits(Settings):
    """`rows`, `upload_mb` and the last three apply to the page alone."""

    characters: PositiveInt = 20_000
    unpacked_mb: PositiveFloat = 1000
    upload_mb: PositiveFloat = 200
    rows: PositiveInt = 200_000
    queue: PositiveInt = 64
    disk_mb: PositiveFloat | None = None
    idle_hours: PositiveFloat | None = None

    @classmethod
    def read(cls, hosted: bool = False) -> "Limits":
        """Each can be set by a variable such as EXPLAINABLE_QE_MAX_ROWS."""
        given = {name: os.environ[key] for name in cls.model_fields if (key := _PREFIX + name.upper()) in os.environ}
        return validate(cls, (_HOSTED if hosted else {}) | given, f"A variable {_PREFIX}...")
