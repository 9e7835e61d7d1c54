"""A glTF file's JSON, and the bytes and arrays that it refers to."""

import base64
import json
import struct
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import DracoPy
import numpy as np
from pydantic import ValidationError

from engine.scenes.formats.gltf import meshopt, schema
from engine.scenes.scene import check_bytes
from engine.storage.errors import RoomlensError
from engine.storage.jsonl import problem_in

MAX_DECODED = 2**30  # bytes of arrays: twice what the most triangles need, and a stop to a small file that claims more
_HEADER, _CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
_LFS_POINTER = b"version https://git-lfs"


class Damaged(Exception):
    """The file breaks the standard. The message continues "... is not a readable glTF file:"."""


def pick[Entry](entries: list[Entry], index: int, what: str) -> Entry:
    if index >= len(entries):
        raise Damaged(f"it refers to {what} {index}, which it does not have")
    return entries[index]


class Document:
    """Files that the scene names are read only from within `root`."""

    def __init__(self, path: Path, root: Path) -> None:
        self.path, self._root = path, root.resolve()
        check_bytes(path)
        text, self._binary = _chunks(memoryview(path.read_bytes()))
        self.gltf = self._parsed(bytes(text))
        self._decoded = 0
        self.view, self.array, self._buffer = cache(self._view), cache(self._array), cache(self._read_buffer)

    def file(self, uri: str) -> Path | None:
        """The file that a URI names, if it is there. Exporters on Windows write backslashes, and heed no case."""
        if uri.startswith("data:"):
            return None
        found = self.path.parent
        try:
            for name in unquote(uri).replace("\\", "/").split("/"):
                alike = (entry for entry in found.glob("*") if entry.name.casefold() == name.casefold())
                found = found / name if (found / name).exists() else next(alike, found / name)
            return found if found.is_file() and found.resolve().is_relative_to(self._root) else None
        except (OSError, ValueError):  # no file can have that name
            return None

    def read(self, uri: str) -> bytes | None:
        """None if the file is missing. Nothing is ever downloaded."""
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        if file := self.file(uri):
            check_bytes(file)
            return file.read_bytes()
        return None

    def geometry(self, primitive: schema.Primitive) -> tuple[dict[str, np.ndarray], np.ndarray | None]:
        """A primitive's (n, width) attributes by name, and its flat indices if it has any."""
        packed = primitive.draco.attributes if primitive.draco else {}
        attributes = {name: self.array(index) for name, index in primitive.attributes.items() if name not in packed}
        if not primitive.draco:
            return attributes, None if primitive.indices is None else self.array(primitive.indices).ravel()
        try:
            mesh = DracoPy.decode(bytes(self.view(primitive.draco.buffer_view)))
        except DracoPy.FileTypeException as error:
            raise Damaged("its Draco data is damaged") from error
        by_id = {attribute["unique_id"]: attribute["data"] for attribute in mesh.attributes}
        for name in packed.keys() & primitive.attributes.keys():
            accessor = pick(self.gltf.accessors, primitive.attributes[name], "accessor")
            attributes[name] = _as_meant(by_id[packed[name]], accessor)
        return attributes, np.ravel(mesh.faces)

    def _parsed(self, text: bytes) -> schema.Gltf:
        if text.startswith(_LFS_POINTER):
            raise Damaged("it is only a Git LFS pointer to one; run `git lfs pull`")
        try:
            tree = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise Damaged("it holds no valid JSON") from error
        try:
            header = schema.Header.model_validate(tree)
            if header.asset.version.partition(".")[0] != "2":
                raise Damaged(f"it is glTF {header.asset.version}; export it as glTF 2.0")
            if lacking := sorted(set(header.extensions_required) - schema.READ - schema.ABOUT_LIGHT):
                raise RoomlensError(
                    f"{self.path.name} requires {' and '.join(lacking)}, which Roomlens cannot read. "
                    "Export it without that."
                )
            return schema.Gltf.model_validate(tree)
        except ValidationError as error:
            raise Damaged(problem_in(error)) from error

    def _read_buffer(self, index: int) -> memoryview:
        uri = pick(self.gltf.buffers, index, "buffer").uri
        content = self._binary if uri is None else self.read(uri)
        if content is None:
            raise RoomlensError(
                f"{self.path.name} keeps its geometry in {unquote(uri or '')}, which is not in its folder. "
                "Put both in one folder or zip, or export one .glb file."
            )
        return memoryview(content)

    def _view(self, index: int) -> memoryview:
        view = pick(self.gltf.buffer_views, index, "buffer view")
        stored = view.meshopt or view
        content = self._buffer(stored.buffer)[stored.byte_offset : stored.byte_offset + stored.byte_length]
        if len(content) < stored.byte_length:
            raise Damaged("its data is cut short")
        if not view.meshopt:
            return content
        self._spend(view.meshopt.count * view.meshopt.byte_stride)
        return memoryview(meshopt.decode(bytes(content), view.meshopt, self.path.name))

    def _array(self, index: int) -> np.ndarray:
        """An accessor as (count, width)."""
        accessor = pick(self.gltf.accessors, index, "accessor")
        dtype, shape = schema.COMPONENTS[accessor.component_type], (accessor.count, schema.WIDTHS[accessor.type])
        self._spend(shape[0] * shape[1] * np.dtype(np.float32).itemsize)
        if accessor.buffer_view is None:
            values = np.zeros(shape, dtype)
        else:
            values = self._rows(accessor.buffer_view, accessor.byte_offset, dtype, shape)
        if sparse := accessor.sparse:
            where, what, index_type = sparse.indices, sparse.values, schema.COMPONENTS[sparse.indices.component_type]
            rows = self._rows(where.buffer_view, where.byte_offset, index_type, (sparse.count, 1))
            values = values.copy()
            values[rows.ravel()] = self._rows(what.buffer_view, what.byte_offset, dtype, (sparse.count, shape[1]))
        return _as_meant(values, accessor)

    def _rows(self, view: int, offset: int, dtype: str, shape: tuple[int, int]) -> np.ndarray:
        content, size = self.view(view), np.dtype(dtype).itemsize
        stride = self.gltf.buffer_views[view].byte_stride or size * shape[1]
        if offset + stride * (shape[0] - 1) + size * shape[1] > len(content):
            raise Damaged(f"an accessor runs past the end of buffer view {view}")
        return np.ndarray(shape, dtype, content, offset, (stride, size))

    def _spend(self, size: int) -> None:
        self._decoded += size
        if self._decoded > MAX_DECODED:
            raise RoomlensError(f"{self.path.name} unpacks to more than the limit of {MAX_DECODED // 2**20:,} MB.")


def _chunks(content: memoryview) -> tuple[memoryview, memoryview]:
    """The JSON and the binary chunk. The content decides whether it is a GLB, as files get renamed."""
    if content[:4] != b"glTF":
        return content, content[:0]
    if len(content) < _HEADER.size:
        raise Damaged("it is cut short")
    _, version, length = _HEADER.unpack_from(content)
    if version == 1:
        raise Damaged("it is glTF 1.0; export it as glTF 2.0")
    if len(content) < length:
        raise Damaged("it is cut short")
    chunks: dict[bytes, memoryview] = {}
    start = _HEADER.size
    while start + _CHUNK.size <= length and b"BIN\0" not in chunks:
        size, kind = _CHUNK.unpack_from(content, start)
        start += _CHUNK.size
        chunks.setdefault(kind, content[start : start + size])
        start += size
    return chunks.get(b"JSON", content[:0]), chunks.get(b"BIN\0", content[:0])


def _as_meant(values: np.ndarray, accessor: schema.Accessor) -> np.ndarray:
    """Normalised integers stand for 0 to 1, or -1 to 1."""
    if not accessor.normalized:
        return values
    return np.maximum(values / np.float32(np.iinfo(schema.COMPONENTS[accessor.component_type]).max), -1)
