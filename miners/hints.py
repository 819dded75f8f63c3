"""What to try when a search finds nothing."""

from lpami.miners.criteria import Criteria
from lpami.miners.results import Patterns
from lpami.model.errors import Message, Option, joined
from lpami.model.graphs.view_graphs import ViewGraphs
from lpami.model.wording import counted


def hint(patterns: Patterns, criteria: Criteria, highest: int) -> str:
    """Why there are no patterns, and what would give some. `highest` is the support of the commonest edge."""
    in_view, least = isinstance(patterns.corpus.graphs, ViewGraphs), patterns.min_support
    if not highest:
        if not in_view:
            return "The graphs have no edges, so no support gives a pattern."
        if not patterns.windows:
            which = "with a time of day " if getattr(patterns.corpus.graphs, "shape", None) == "aligned" else ""
            return f"No visit {which}passes the view's filters. Widen them."
        return Message(
            "No window has two linked visits, so no support gives a pattern. Try a longer ", Option("granularity"), "."
        )
    reachable = Option("support", highest)
    if least is not None and least > highest:
        if patterns.unit == "image":
            return Message(f"No pattern has a support of {least:,}. The highest is {highest:,}: try ", reachable, ".")
        owners = counted(patterns.corpus.owners, patterns.unit, "people" if patterns.unit == "person" else None)
        return Message(
            f"No pattern is in {least:,} or more of the {owners}. The commonest is in {highest:,}: try ",
            reachable,
            " or lower.",
        )
    conditions = {
        "nodes": patterns.algorithm == "induced",
        "min_edges": criteria.min_edges > 1,
        "containing": criteria.first_label >= 0,
    }
    if not (options := joined(" and ", [Option(name) for name, is_given in conditions.items() if is_given])):
        return Message("No pattern has two labels. Those of one label start at ", reachable, ".")
    if criteria.support == 1:
        return Message(f"No {patterns.algorithm} pattern fits ", options, ", at any support.")
    cause = Message(f"No {patterns.algorithm} pattern with a support of {criteria.support:,} fits ", options)
    return Message(cause, ". Try a lower ", Option("support"), ".")
