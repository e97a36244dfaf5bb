"""Settings that are read from a file, and checked as they are."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from explainable_qe.utils.errors import QEError

M = TypeVar("M", bound=BaseModel)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


def validate(kind: type[M], values: Any, origin: object) -> M:
    """`values` as settings, or an error that names each wrong key."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        faults = (": ".join(filter(None, (".".join(map(str, each["loc"])), each["msg"]))) for each in error.errors())
        raise QEError(f"{origin} is not valid. {'; '.join(faults)}.") from error
