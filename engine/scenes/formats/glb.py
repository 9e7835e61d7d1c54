"""glTF in, as bare geometry whose rooms must be found; GLB out, for the 3D view."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from engine.scenes.axes import Units, Up
from engine.scenes.formats.gltf.document import Damaged, Document
from engine.scenes.formats.gltf.export import export_glb
from engine.scenes.formats.gltf.materials import Materials
from engine.scenes.formats.gltf.nodes import Nodes
from engine.scenes.scene import Scene, counted
from engine.scenes.survey.home import survey
from engine.storage.errors import RoomlensError
from engine.storage.files import digest, file_digest

__all__ = ["GLTF_SUFFIXES", "export_glb", "glb_fingerprint", "load_glb"]

GLTF_SUFFIXES = (".glb", ".gltf")
NAMED = 5  # missing textures; the rest are counted


def load_glb(path: Path, up: Up | None = None, units: Units | None = None, root: Path | None = None) -> Scene:
    """A room or a home from a `.glb` or `.gltf` file. It has views but no facts.

    `up` and `units` are worked out unless given. The files that it names must lie in `root`, by default its folder.
    """
    with _reading(path):
        document = Document(path, root or path.parent)
        materials = Materials(document)
        nodes = Nodes(document, materials)
    if not nodes.placed:
        raise RoomlensError(f"{path.name} holds no triangles to draw.")
    scene = survey(path, nodes.placed, up, units)
    warnings = counted(
        {"Meshes of points or lines, not drawn": nodes.not_triangles, "Triangles with broken numbers": nodes.broken}
    )
    if missing := list(dict.fromkeys(materials.missing)):
        more = f" and {len(missing) - NAMED} more" * (len(missing) > NAMED)
        warnings.append(f"Textures that are missing or unreadable, drawn plain: {', '.join(missing[:NAMED])}{more}")
    return replace(scene, warnings=(*scene.warnings, *warnings), missing_files=len(missing))


def glb_fingerprint(path: Path) -> str:
    """Changes with the content of the file, or of a buffer or image that it names."""
    with _reading(path):
        document = Document(path, path.parent)
    uris = [buffer.uri for buffer in document.gltf.buffers] + [image.uri for image in document.gltf.images]
    others = [file_digest(file) for uri in uris if uri and (file := document.file(uri))]
    return digest(file_digest(path), *others) if others else file_digest(path)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    unreadable = f"{path.name} is not a readable GLB or glTF file"
    try:
        yield
    except OSError as error:
        raise RoomlensError(f"Cannot read {error.filename or path}: {error.strerror}.") from error
    except Damaged as error:
        raise RoomlensError(f"{unreadable}: {error}.") from error
    except (ValueError, LookupError) as error:  # NumPy and the decoders, on data that belies its description
        raise RoomlensError(f"{unreadable}: its data does not match its description.") from error
