"""The options that say when a search gives up."""

from typing import Annotated

from typer import Option

MaxPatterns = Annotated[int, Option("--max-patterns", metavar="N", help="Give up past this many patterns.")]
MaxSeconds = Annotated[float, Option("--max-seconds", metavar="S", help="Give up a search after this long.")]
MaxMemory = Annotated[int, Option("--max-memory", metavar="MB", help="Give up a search past this size.")]
