"""Models by name. Loaders get a folder: given a name and no network, they retry each file for half a minute."""

from contextlib import suppress
from pathlib import Path

from huggingface_hub import constants, snapshot_download

SMALL_FILES = ("*.json", "*.txt", "*.model", "*.jinja")

constants.HF_HUB_DISABLE_TELEMETRY = True  # its variable is read on import, which Gradio may have done already
# Some hosts set years to mean "no limit", and the Hub's HTTP client overflows past 24 days.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 3600)


def model_folder(name: str, weights: str = "model*.safetensors") -> Path:
    """A local folder as it is; else the Hugging Face repository. The Hub is asked only for what the cache lacks."""
    if Path(name).is_dir():
        return Path(name)
    patterns = [*SMALL_FILES, weights]
    with suppress(OSError):  # not cached, or not whole
        cached = Path(snapshot_download(name, allow_patterns=patterns, local_files_only=True))
        if any(cached.glob(weights)) and any(cached.glob("*config.json")):
            return cached
    return Path(snapshot_download(name, allow_patterns=patterns))
