"""Whom the server is for: its owner alone, or strangers. Nothing here imports torch."""

import ipaddress
import os
from typing import NamedTuple

from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import Limits

_LOGIN = "EXPLAINABLE_QE_LOGIN"


def in_space() -> bool:
    return "SPACE_ID" in os.environ


def on_zero_gpu() -> bool:
    return os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true")


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


class Hosting(NamedTuple):
    host: str
    hosted: bool
    limits: Limits
    logins: list[tuple[str, str]]

    @classmethod
    def read(cls, host: str | None = None, hosted: bool = False) -> "Hosting":
        host = host or os.environ.get("GRADIO_SERVER_NAME") or ("0.0.0.0" if in_space() else "127.0.0.1")
        hosted = hosted or in_space() or not is_loopback(host)
        logins = [entry.partition(":")[::2] for entry in os.environ.get(_LOGIN, "").split()]
        if not all(name and password for name, password in logins):
            raise QEError(f"{_LOGIN} must be name:password, or several of them with spaces between.")
        return cls(host, hosted, Limits.read(hosted), logins)
