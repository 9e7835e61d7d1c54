"""An adapter folder: peft's LoRA files, our heads as safetensors, and a manifest that names the frozen models."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from engine.models import defaults
from engine.storage.errors import SetupError
from engine.storage.files import digest, file_digest, write_atomically
from engine.storage.jsonl import problem_in

MANIFEST = "scorer.json"
HEADS = "heads.safetensors"
LORA = "adapter_model.safetensors"
GEOMETRY = "facebook/dinov2-small"


class Manifest(BaseModel, frozen=True):
    version: Literal[1] = 1
    recipe: Literal["one-pass", "paper", "paper-cot"] = "one-pass"
    vlm: str = defaults.VLM
    side: int = Field(default=256, ge=32, le=2048)  # pixels of the square that the VLM sees
    backbone: str = defaults.BACKBONE
    geometry: str = GEOMETRY
    shapes: dict[str, list[int]] = {}  # of the probes' inputs
    calibration: dict[str, tuple[float, float]] = {}

    @classmethod
    def new(cls, recipe: str, **models: str) -> "Manifest":
        """The paper's recipes see SmolVLM's native 512 pixels; ours makes up for half that with its probes."""
        return cls.model_validate({"recipe": recipe, **models} | ({} if recipe == "one-pass" else {"side": 512}))

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        for name in (MANIFEST, LORA):
            if not (folder / name).is_file():
                raise SetupError(f"{folder} has no {name}, so it is not a finished adapter from `train scorer`.")
        try:
            return cls.model_validate_json((folder / MANIFEST).read_bytes())
        except ValidationError as error:
            raise SetupError(f"{folder / MANIFEST} is not for this Roomlens ({problem_in(error)}).") from error

    def write(self, folder: Path) -> None:
        write_atomically(folder / MANIFEST, self.model_dump_json(indent=1).encode() + b"\n")

    @property
    def encoders(self) -> str:
        """Changes whenever the frozen features would."""
        return f"{self.vlm} {self.backbone} {self.geometry} {self.side}"


def adapter_name(folder: Path | None) -> str:
    """Tells one set of weights from another, without loading a model."""
    if folder is None:
        return "untuned"
    return f"{folder.resolve().name}@{digest(*map(file_digest, sorted(folder.glob('*.safetensors'))))[:8]}"
