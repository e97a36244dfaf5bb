"""Getting encoders and trained models from a folder or the Hugging Face Hub."""

from pathlib import Path
from typing import Any

import transformers
from huggingface_hub import snapshot_download, try_to_load_from_cache
from huggingface_hub.utils.tqdm import enable_progress_bars, tqdm

from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import DOWNLOADS, note

transformers.logging.set_verbosity_error()  # it reports the weights of heads that we do not use
transformers.logging.disable_progress_bar()


def fetch_encoder(name: str, revision: str, files: list[str]) -> Path:
    """The folder that holds these files of an encoder. Once they are on disk, nothing is asked of the network."""
    try:
        folder = Path(name) if Path(name).is_dir() else _download(name, revision, files)
        for file in files:  # offline, the Hub client hands back a half-filled folder
            (folder / file).stat()
    except Exception as error:  # the Hub client raises its own, its HTTP library's and the system's
        raise QEError(
            f"Could not get {', '.join(files)} of the encoder {name} ({type(error).__name__}). Check the "
            "connection and the free disk space, and run again. For a machine with no network, copy the Hugging "
            "Face cache (~/.cache/huggingface) from one that has run explainable-qe."
        ) from error
    return folder


def _download(name: str, revision: str, files: list[str]) -> Path:
    cached = [try_to_load_from_cache(name, file, revision=revision) for file in files]
    if all(isinstance(file, str) for file in cached):
        return Path(str(cached[0])).parent
    note(f"Downloading {', '.join(files)} of {name}. This happens only once.")
    enable_progress_bars()

    class Bar(tqdm):
        received = 0.0  # counted here, since a bar that is switched off counts nothing

        def update(self, n: float | None = 1) -> None:
            super().update(n or 0)
            self.received += n or 0
            # Of the client's bars, the one that is furthest on counts the bytes received.
            DOWNLOADS[name] = max(DOWNLOADS.get(name, (0, 0)), (self.received, self.total or 0))

    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=files, tqdm_class=Bar))
    finally:
        DOWNLOADS.pop(name, None)


def pretrained(loader: Any, name: str, revision: str = "main", **options: Any) -> Any:
    """`loader.from_pretrained`, with its many faults as one message."""
    try:
        return loader.from_pretrained(name, revision=revision, **options)
    except Exception as error:
        cause = str(error).partition("\n")[0][:200]
        raise QEError(
            f"Could not load {name} ({cause}). Check the name and the connection. If a download was damaged, delete "
            "its folder under ~/.cache/huggingface/hub and run again."
        ) from error


def fetch_models(name: str | Path | None) -> Path:
    """The shipped models, a folder of them, or a Hub repository laid out like one."""
    if name is None:
        package = Path(__file__).parents[2]  # a wheel has them inside the package, and a checkout beside it
        return package / "models" if (package / "models").is_dir() else package.parent / "models"
    if Path(name).is_dir():
        return Path(name)
    try:
        return Path(snapshot_download(str(name), allow_patterns=["*.json", "*.safetensors"]))
    except Exception as error:
        raise QEError(
            f"{name} is not a folder, and could not be downloaded from huggingface.co ({type(error).__name__}). "
            "Give a folder or repository that holds trained models."
        ) from error
