"""The `@kernel` decorator: calling compiled code, and keeping it between runs."""

import ctypes
import os
import sys
import threading
import time
import zlib
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from lpami.model.arrays import Bytes, Ids, Ints
from lpami.runtime.compiled.host import Signature, host_machine, processor
from lpami.runtime.files import write_bytes

Function = TypeVar("Function", bound=Callable[..., Any])

_Entry = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)  # result, error, arguments
_loading = threading.Lock()
_compile_clock: list[float] = []  # when each compilation began and ended


def kernel(function: Function) -> Function:
    """Makes a function a kernel. It is compiled at its first call with each set of argument types."""
    return cast(Function, Kernel(function))


def bound(function: Callable[..., int | None], *first: Any) -> Callable[..., int]:
    """A kernel with its first arguments packed once, for many quick calls."""
    return cast(Kernel, function).bind(first)


def compiling_seconds() -> float:
    """How long this process has spent compiling, which no time limit should count."""
    times = [*_compile_clock, time.monotonic()]
    return sum(end - start for start, end in zip(times[::2], times[1::2], strict=False))


class Kernel:
    """A function that Python calls as machine code, and that other kernels inline."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.py_func = function  # numba looks for this and for `targetoptions`
        returns_array = function.__annotations__["return"] in (Bytes, Ids, Ints)
        self.targetoptions = {"inline": "always" if returns_array else "never"}  # or it could not return a slice
        self._loaded: dict[Signature, Any] = {}

    def __call__(self, *arguments: Any) -> int:
        return self.bind(())(*arguments)

    def bind(self, first: tuple[Any, ...]) -> Callable[..., int]:
        """The kernel as a function of the arguments that follow `first`."""
        first_words: list[int] = []
        first_signature = tuple(_pack(argument, first_words) for argument in first)

        def call(*rest: Any, _keep_alive: object = first) -> int:
            words = [0, 0, *first_words]  # the result and the error come first
            signature = first_signature + tuple(_pack(argument, words) for argument in rest)
            entry = self._loaded.get(signature) or self._load(signature)
            block = np.array(words, np.int64)
            address = block.ctypes.data
            if entry(address, address + 8, address + 16):
                raise IndexError(f"{self.py_func.__name__} went out of bounds.")
            return int(block[0])

        return call

    @cached_property
    def dispatcher(self) -> Any:
        """numba's version of the function. Asking for it imports numba."""
        from lpami.runtime.compiled import compiler

        return compiler.dispatcher(self.py_func)

    @property
    def _numba_type_(self) -> Any:
        """How numba sees this kernel when another one calls it."""
        return self.dispatcher._numba_type_

    def _load(self, signature: Signature) -> Any:
        module = self.py_func.__module__
        key = repr((signature, _fingerprint(module), _platform())).encode()
        name = f"{module}.{self.py_func.__name__}.{zlib.crc32(key):08x}{zlib.adler32(key):08x}"
        with _loading:
            if signature not in self._loaded:
                _engine().add_object_file(llvm.ObjectFileRef.from_data(self._machine_code(signature, name)))
                _engine().finalize_object()
                self._loaded[signature] = _Entry(_engine().get_function_address(name))
        return self._loaded[signature]

    def _machine_code(self, signature: Signature, name: str) -> bytes:
        path = _folder() / f"{name}.o"
        if not path.exists():
            if not _compile_clock:
                sys.stderr.write("Compiling, which is needed once after installing…\n")
            _compile_clock.append(time.monotonic())
            try:
                from lpami.runtime.compiled import compiler

                path.parent.mkdir(exist_ok=True)
                write_bytes(path, compiler.machine_code(self.dispatcher, signature, name), mode=0o644)
            finally:
                _compile_clock.append(time.monotonic())
        return path.read_bytes()


@cache
def _engine() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), host_machine())


def _pack(value: Any, words: list[int]) -> Signature:
    """Append a value as numba lays it out in memory."""
    if isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise TypeError("Kernels take only contiguous arrays.")
        words += (0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides)
        return value.dtype, value.ndim
    if isinstance(value, tuple):
        return type(value), tuple(_pack(member, words) for member in value)
    words.append(value.__index__())
    return ()


@cache
def _platform() -> tuple[object, ...]:
    compiler = Path(__file__).with_name("compiler.py").read_bytes()
    return processor(), llvmlite.__version__, zlib.crc32(compiler), os.environ.get("NUMBA_BOUNDSCHECK")


@cache
def _fingerprint(module: str) -> tuple[object, ...]:
    """Changes with a module's source and constants, and with those of the modules whose kernels it uses."""
    values = vars(sys.modules[module])
    used = {value.py_func.__module__ for value in values.values() if isinstance(value, Kernel)} - {module}
    constants = [value for value in values.values() if isinstance(value, int)]
    constants += [getattr(value, "_fields", 0) for value in values.values() if isinstance(value, type)]
    return zlib.crc32(Path(values["__file__"]).read_bytes()), constants, *map(_fingerprint, sorted(used))


@cache
def _folder() -> Path:
    """With the installed package, as Python's own bytecode is; in the user's cache if that is read-only."""
    beside = Path(__file__).with_name("__pycache__")
    if os.access(beside if beside.exists() else beside.parent, os.W_OK):
        return beside
    from lpami.runtime.settings import cache_folder

    return cache_folder() / "kernels"
