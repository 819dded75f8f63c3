import os
import subprocess
import sys

HELPER = "from lpami.runtime.compiled import kernel\n@kernel\ndef scaled(value: int) -> int:\n    return {} * value\n"
MAIN = """
import sys
import numpy as np
from helper import scaled
from lpami.runtime.compiled import kernel, kernels, popcount
from lpami.model.limits import Limits
from lpami.miners.output import new_outputs
from lpami.miners.running import Budget, run_together
kernels._folder = lambda: kernels.Path("compiled")
@kernel
def total(pair: tuple) -> int:
    return scaled(pair[0][1, 2]) + popcount(pair[1])
outputs, budget = new_outputs(1 << 20), Budget(Limits(seconds=0.25))  # less than compiling takes
run_together([lambda: total((np.zeros((2, 3), np.int32), 0))], outputs[0].shared, budget, "", 0)
print(total((np.arange(6, dtype=np.int32).reshape(2, 3), 7)), "numba" in sys.modules)
"""


def test_a_kernel_is_compiled_once_off_the_clock_and_again_when_one_that_it_calls_changes(tmp_path):
    def run(factor):
        (tmp_path / "helper.py").write_text(HELPER.format(factor))
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        result = subprocess.run(
            [sys.executable, "main.py"], cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        )
        return *result.stdout.split(), "Compiling" in result.stderr

    (tmp_path / "main.py").write_text(MAIN)
    assert [run(10), run(10), run(20)] == [("53", "True", True), ("53", "False", False), ("103", "True", True)]
