"""Models by name. Loaders get a folder: given a name and no network, they retry each file for half a minute."""

from pathlib import Path

from huggingface_hub import snapshot_download

SMALL_FILES = ("*.json", "*.txt", "*.model", "*.jinja")


def model_folder(name: str, weights: str = "model*.safetensors") -> Path:
    """A local folder as it is; else the Hugging Face repository, downloaded once and then usable offline."""
    if Path(name).is_dir():
        return Path(name)
    return Path(snapshot_download(name, allow_patterns=[*SMALL_FILES, weights]))
