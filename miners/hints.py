"""What to try when a search finds nothing."""

from lpami.miners.query import Query
from lpami.miners.results import Patterns
from lpami.model.graphs.view_graphs import ViewGraphs
from lpami.model.wording import counted


def hint(patterns: Patterns, query: Query, highest: int) -> str:
    """`highest` is the support of the commonest edge."""
    in_view, least = isinstance(patterns.corpus.graphs, ViewGraphs), patterns.min_support
    if not highest:
        if not in_view:
            return "The graphs have no edges, so no support gives a pattern."
        if not patterns.windows:
            which = "with a time of day " if getattr(patterns.corpus.graphs, "shape", None) == "aligned" else ""
            return f"No visit {which}passes the view's filters. Widen them."
        return "No window has two linked visits, so no support gives a pattern. Try a longer --granularity."
    if least is not None and least > highest:
        if patterns.unit == "image":
            return f"No pattern has a support of {least:,}. The highest is {highest:,}: try --support {highest}."
        owners = counted(patterns.corpus.owners, patterns.unit, "people" if patterns.unit == "person" else None)
        return (
            f"No pattern is in {least:,} or more of the {owners}. "
            f"The commonest is in {highest:,}: try --support {highest} or lower."
        )
    conditions = {
        "--nodes": patterns.algorithm == "induced",
        "--min-edges": query.min_edges > 1,
        "--containing": query.first_label >= 0,
    }
    if not (options := " and ".join(option for option, given in conditions.items() if given)):
        return f"No pattern has two labels. Those of one label start at --support {highest}."
    if query.support == 1:
        return f"No {patterns.algorithm} pattern fits {options}, at any support."
    return f"No {patterns.algorithm} pattern with a support of {query.support:,} fits {options}. Try a lower --support."
