"""The processor that kernels are compiled for and run on, which is this machine's."""

from functools import cache
from typing import Any

import llvmlite.binding as llvm

# The type of a kernel's argument: () for an integer, (dtype, dimensions), or (tuple class, member signatures).
Signature = tuple[Any, ...]


def host_machine() -> Any:
    """LLVM's target machine for this processor, with all its instructions."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(*processor(), opt=3, jit=True)


@cache
def processor() -> tuple[str, str]:
    """Its name and its features, as LLVM writes them."""
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
