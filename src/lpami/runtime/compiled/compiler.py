"""Turns a kernel into machine code. This is the only module that imports numba."""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from lpami.runtime.compiled import instructions
from lpami.runtime.compiled.host import Signature, host_machine

_OPTIONS = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}


def dispatcher(function: Callable[..., Any]) -> Any:
    """Kernels are always inlined, since a call would copy each of their many arrays' headers."""
    return numba.njit(forceinline=True, **_OPTIONS)(function)


def machine_code(function: Any, signature: Signature, name: str) -> bytes:
    """An object file whose function `name` calls a `dispatcher` with the arguments that a pointer leads to."""
    pointer = types.CPointer(_numba_type((tuple, signature)))
    entry = numba.njit((pointer,), **_OPTIONS)(lambda arguments: function(*arguments[0]))
    module = llvm.parse_assembly(entry.inspect_llvm((pointer,)))
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and not value.name.startswith("llvm."):
            value.linkage = "internal"  # so that it cannot be taken for its namesake in another kernel's file
    main = module.get_function(entry.overloads[pointer,].fndesc.llvm_func_name)
    main.name, main.linkage = name, "external"
    return bytes(host_machine().emit_object(module))


def _numba_type(signature: Signature) -> Any:
    if not signature:
        return types.int64
    kind, detail = signature
    if isinstance(detail, int):
        return types.Array(numba.from_dtype(kind), detail, "C")
    return types.BaseTuple.from_types([_numba_type(member) for member in detail], kind)


def _define(instruction: Callable[..., int], typer: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    type_callable(instruction)(lambda _context: typer)
    return lower_builtin(instruction, types.VarArg(types.Any))  # type: ignore[no-any-return]


def _integer(context: Any, builder: Any, signature: Any, arguments: Any, place: int) -> Any:
    return context.cast(builder, arguments[place], signature.args[place], types.int64)


def _counter(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(data, [_integer(context, builder, signature, arguments, 1)])


@_define(instructions.popcount, lambda word: types.int64)
def _popcount(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(_integer(context, builder, signature, arguments, 0))


@_define(instructions.fetch_and_add, lambda counters, index, amount: types.int64)
def _fetch_and_add(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    amount = _integer(context, builder, signature, arguments, 2)
    return builder.atomic_rmw("add", _counter(context, builder, signature, arguments), amount, "acq_rel")


@_define(instructions.peek, lambda counters, index: types.int64)
def _peek(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load_atomic(_counter(context, builder, signature, arguments), "acquire", 8)


@_define(instructions.yield_core, lambda: types.int32)
def _yield_core(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(ir.IntType(32), ()), "sched_yield")
    return builder.call(function, ())
