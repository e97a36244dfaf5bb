"""Getting encoders and trained models from a folder or the Hugging Face Hub."""

from pathlib import Path

from huggingface_hub import snapshot_download, try_to_load_from_cache
from huggingface_hub.utils.tqdm import enable_progress_bars

from explainable_qe.core.errors import QEError
from explainable_qe.core.progress import note

# Repositories hold the same weights in several formats; these are all that we read.
_ENCODER_FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]


def fetch_encoder(name: str, revision: str) -> Path:
    """The folder of an encoder. Once it is on disk, nothing is asked of the network."""
    if Path(name).is_dir():
        return Path(name)
    try:
        cached = [try_to_load_from_cache(name, file, revision=revision) for file in _ENCODER_FILES]
        if all(isinstance(file, str) for file in cached):
            return Path(str(cached[0])).parent
        note(f"Downloading the encoder {name}. This happens only once.")
        enable_progress_bars()
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=_ENCODER_FILES))
        for file in _ENCODER_FILES:  # offline, the Hub client hands back a half-filled folder
            (folder / file).stat()
    except Exception as error:  # the Hub client raises its own, its HTTP library's and the system's
        raise QEError(
            f"Could not download the encoder {name} from huggingface.co ({type(error).__name__}). Check the "
            "connection and the free disk space, and run again. For a machine with no network, copy the Hugging "
            "Face cache (~/.cache/huggingface) from one that has run explainable-qe."
        ) from error
    return folder


def fetch_models(name: str | Path | None) -> Path:
    """The shipped models, a folder of them, or a Hub repository laid out like one."""
    if name is None:
        package = Path(__file__).parents[1]  # a wheel has them inside the package, and a checkout beside it
        return package / "models" if (package / "models").is_dir() else package.parent / "models"
    if Path(name).is_dir():
        return Path(name)
    try:
        return Path(snapshot_download(str(name), allow_patterns=["*.json", "*.safetensors"]))
    except Exception as error:
        raise QEError(
            f"{name} is not a folder, and could not be downloaded from huggingface.co ({type(error).__name__}). "
            "Give a folder or repository that holds ensemble.json."
        ) from error
