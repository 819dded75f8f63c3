"""A data folder that takes sensors' files with no Spark and no Neo4j, which neither storing nor deriving them needs."""

from itertools import count

from lpami.ingest.accounting import account
from lpami.ingest.finding import Source
from lpami.ingest.logs import Logs
from lpami.ingest.options import ImportOptions
from lpami.ingest.spark.recordings import RecogniseJob
from lpami.ingest.sync.sensed_events import SensedEvents
from lpami.model.errors import InputError
from lpami.runtime.progress import silent
from lpami.store.folder import DataFolder
from lpami.store.ledger import new_name
from lpami.store.live import LiveEvents


class Store:
    def __init__(self, path):
        self.folder, self._files, self._numbers = DataFolder(path / "data"), path, count()
        self.folder.create()

    def add(self, *texts, name=None, **options):
        """Import each text as a file. It returns the report."""
        paths = [self._files / (name or f"{next(self._numbers)}.dat") for _ in texts]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        with self.folder.writing(silent):
            logs = Logs(self, ImportOptions(**options), withdraw_all=False)
            placed = logs.place([Source(str(path), path, True) for path in paths])
            ledger, report = logs.ledger_with(placed), account(placed, {}, self.folder, dry_run=False)
            self.folder.commit(ledger)
        return report

    def make(self, requests, on_error):
        """As `Drafts.make` does for one sensor's file at a time."""
        drafts = {}
        for request in requests:
            found = RecogniseJob([], request.options, self.folder.settings()).recognise(request.source.path)
            if isinstance(found, InputError):
                on_error(request, found)
            else:
                drafts[request.source.name] = found.write(self.folder.scratch / new_name())
        return drafts

    def events(self, person="me"):
        """As rows, in order."""
        events = SensedEvents(LiveEvents(self.folder), self.folder.ledger()).of(person)
        return events.sort_by([("at", "ascending"), ("kind", "ascending")]).to_pylist()

    def labels(self):
        return [event["label"] for event in self.events()]
