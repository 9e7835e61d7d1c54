"""Buffer views that gltfpack compressed, unpacked by meshoptimizer's own library. Its maker publishes no wheel."""

import ctypes
from ctypes.util import find_library
from functools import cache

from engine.scenes.formats.gltf.schema import Meshopt
from engine.storage.errors import RoomlensError

_DECODERS = {"ATTRIBUTES": "VertexBuffer", "TRIANGLES": "IndexBuffer", "INDICES": "IndexSequence"}
_FILTERS = {"OCTAHEDRAL": "FilterOct", "QUATERNION": "FilterQuat", "EXPONENTIAL": "FilterExp", "COLOR": "FilterColor"}
_UNKNOWN_VERSION = -1
_SECOND_VERSION = b"\xa1"  # opens the attributes that only KHR_meshopt_compression allows


def decode(packed: bytes, view: Meshopt, name: str) -> bytes:
    """ValueError if the data is damaged. `name` is the file's, for messages."""
    if not (library := _library()):
        raise RoomlensError(
            f"{name} has meshopt compression, which needs the meshoptimizer library. "
            "On Debian or Ubuntu, run `apt-get install libmeshoptimizer2d`."
        )
    plain = ctypes.create_string_buffer(view.count * view.byte_stride)
    layout = plain, ctypes.c_size_t(view.count), ctypes.c_size_t(view.byte_stride)
    status = library[f"meshopt_decode{_DECODERS[view.mode]}"](*layout, packed, ctypes.c_size_t(len(packed)))
    unfilter = f"meshopt_decode{_FILTERS[view.filter]}" if view.filter in _FILTERS else None
    too_new = status == _UNKNOWN_VERSION and packed.startswith(_SECOND_VERSION)
    if too_new or (unfilter and not hasattr(library, unfilter)):
        raise RoomlensError(
            f"{name} requires KHR_meshopt_compression, for which the installed meshoptimizer library is too old. "
            "Export it with EXT_meshopt_compression, as `gltfpack -cc` does."
        )
    if status:
        raise ValueError(f"meshoptimizer returned {status}")
    if unfilter:
        library[unfilter](*layout)
    return plain.raw


@cache
def _library() -> ctypes.CDLL | None:
    found = find_library("meshoptimizer")
    return ctypes.CDLL(found) if found else None
