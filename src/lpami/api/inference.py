"""`log.infer()`: turns inference on, with the ontology as it now is."""

from collections import Counter
from collections.abc import Callable

from lpami.api.choices import no_events
from lpami.api.database import Database
from lpami.derive.contexts import HOLDS_FOR, find_contexts
from lpami.derive.ontology.reasoning import BUILT_IN, classify_all, ontology_hash
from lpami.derive.tracks import track_of
from lpami.ingest.sync.graph_events import GraphEvents
from lpami.model.inference import OTHER, ContextTable, InferenceReport
from lpami.model.reports.contents import Contents
from lpami.model.time.spans import MINUTE
from lpami.runtime.progress import Progress
from lpami.store.folder import DataFolder


def infer(
    folder: DataFolder, db: Database, contents: Callable[[], list[Contents]], progress: Progress, *, on: bool
) -> InferenceReport:
    """Turn inference on or off and bring the graph in line. The ontology is classified only if its file has changed."""
    if folder.ledger().is_empty:
        raise no_events(folder.path)
    with folder.writing(progress):
        ledger, path = folder.ledger(), folder.own_copy(folder.ontology, BUILT_IN)
        table = ledger.contexts if on else None
        if on and not (table and table.ontology == ontology_hash(path)):
            table = classify_all(path, progress)
        if table != ledger.contexts:
            ledger = ledger.changed(contexts=table)
        db.commit(ledger)
        minutes, unknown = _coverage(folder, table) if table else ({}, [])
    visits = {held.kind: held.visits for held in contents()}
    return InferenceReport(str(path), minutes, unknown, visits.get("context", 0), visits.get("timeuse", 0))


def _coverage(folder: DataFolder, table: ContextTable) -> tuple[dict[str, float], list[str]]:
    """Everyone's minutes in each context, and the labels that the ontology has no class for, the longest first."""
    everything, minutes, unknown = GraphEvents(folder), Counter[str](), Counter[str]()
    for group in everything.live.in_groups(sorted(everything.live.rows)):
        for _, events in everything.observed(group):
            minutes.update(find_contexts(events, table).totals())
            for number, (kind, longest) in enumerate(HOLDS_FOR.items()):
                totals = track_of(events, kind, by_role=True).held(longest).totals()
                unknown.update({label: time for label, time in totals.items() if table.value(number, label) == OTHER})
    rounded = {label: round(time / MINUTE, 1) for label, time in minutes.most_common() if time}
    return rounded, [label for label, _ in unknown.most_common()]
