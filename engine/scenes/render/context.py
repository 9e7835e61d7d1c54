"""An OpenGL context without a display, from pyrender."""

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from engine.storage.errors import SetupError

if TYPE_CHECKING:
    from pyrender import OffscreenRenderer

PLATFORM = "PYOPENGL_PLATFORM"


def open_context() -> "OffscreenRenderer":
    # torch loads triton on demand, and triton crashes if it finds Mesa's LLVM in the process before its own.
    with suppress(ImportError):
        import triton  # noqa: F401
    if "OpenGL.platform" in sys.modules and os.environ.get(PLATFORM) != "egl":
        raise SetupError(f"OpenGL is already loaded for another platform. Set {PLATFORM}=egl before it is imported.")
    # Whatever was set for other programs: OSMesa does not work with the PyOpenGL that pyrender pins.
    os.environ[PLATFORM] = "egl"
    try:
        from OpenGL.plugins import FormatHandler

        # That PyOpenGL knows the type of `ctypes.byref` only by the name that it had until Python 3.11.
        handler = "OpenGL.arrays.ctypesparameters.CtypesParameterHandler"
        FormatHandler("cargobject", handler, ["_ctypes.CArgObject"], isOutput=False)
        from pyrender import OffscreenRenderer

        return OffscreenRenderer(1, 1)
    except Exception as error:  # PyOpenGL reports a missing library or driver in half a dozen ways
        raise SetupError(
            "Rendering needs OpenGL through EGL. On Debian or Ubuntu, run "
            f"`apt-get install libegl1 libgl1 libgl1-mesa-dri`. ({type(error).__name__}: {error})"
        ) from error
