"""Which patterns a search reports, in the form that kernels read."""

from typing import NamedTuple

from lpami.model.arrays import Ints
from lpami.runtime.compiled import kernel

NEVER = (1 << 31) - 2  # a support or a size that no pattern has
ALL, CLOSED, MAXIMAL, INDUCED = range(4)


class Criteria(NamedTuple):
    """What a pattern must have to be reported.

    A pattern's marks are those of its edges' kinds, joined. They say which required labels it has.
    """

    keep: int  # ALL, CLOSED, MAXIMAL or INDUCED
    support: int
    min_edges: int
    max_edges: int
    nodes: int  # of an induced pattern
    marks: Ints  # per kind
    all_marks: int
    first_label: int  # a required label, at which a search may start; or -1
    tie_size: int = NEVER  # patterns with more edges need one more than `support`


@kernel
def needed(criteria: Criteria, edges: int) -> int:
    """The support that a pattern of this size must have. It never falls as the size grows."""
    return NEVER if edges > criteria.max_edges else criteria.support + (edges > criteria.tie_size)


@kernel
def is_wanted(criteria: Criteria, edges: int, marks: int) -> bool:
    """Whether a frequent pattern with this many edges and these marks is large enough and has the required labels."""
    return edges >= criteria.min_edges and marks == criteria.all_marks


@kernel
def eclipsing_support(criteria: Criteria, edges: int, support: int) -> int:
    """A pattern is left out if, with one more edge, it still has this support."""
    if edges >= criteria.max_edges or criteria.keep not in (CLOSED, MAXIMAL):
        return NEVER
    return support if criteria.keep == CLOSED else criteria.support
