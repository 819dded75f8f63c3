"""The numba decorator that all kernels use, and the machine instructions that numba does not expose."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import intrinsic

from lpami.core.graphs import Ints
from lpami.core.progress import Progress

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels release the GIL, so threads run them in parallel."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


@contextmanager
def announcing_compilation(progress: Progress) -> Iterator[None]:
    class Announcer(event.Listener):  # type: ignore[misc]
        def on_start(self, _event: object) -> None:
            progress("Compiling (once after installing)")

        def on_end(self, _event: object) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        yield


def _popcount(_context: Any, word: Any) -> Any:
    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(word), generate


def _fetch_and_add(_context: Any, counters: Any, index: Any, amount: Any) -> Any:
    def generate(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = target.make_array(counters)(target, builder, arguments[0]).data
        return builder.atomic_rmw("add", builder.gep(data, [arguments[1]]), arguments[2], "monotonic")

    return numba.int64(counters, numba.int64, numba.int64), generate


if TYPE_CHECKING:

    def popcount(word: Any) -> int: ...

    def fetch_and_add(counters: Ints, index: int, amount: int) -> int: ...

else:
    popcount = intrinsic(_popcount)
    fetch_and_add = intrinsic(_fetch_and_add)
