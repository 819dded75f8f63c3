"""Kernels: functions that numba compiles once per install, and that then run without numba.

Importing numba and opening its own cache takes 0.4 s and 130 MB, more than most searches do. So a kernel's
machine code is kept in a file, and loaded with llvmlite alone. That sets the rules for writing one:

- It cannot allocate. The caller passes in every array, and gets back at most an integer.
- From Python it takes integers, C-contiguous arrays, and named tuples of those.
- It releases the GIL, so threads run it in parallel.

NUMBA_BOUNDSCHECK=1 checks every index.
"""

from lpami.runtime.compiled.instructions import fetch_and_add, peek, popcount, yield_core
from lpami.runtime.compiled.kernels import bound, compiling_seconds, kernel

__all__ = ["bound", "compiling_seconds", "fetch_and_add", "kernel", "peek", "popcount", "yield_core"]
