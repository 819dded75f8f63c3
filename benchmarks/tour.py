"""Time every feature on logs of several sizes: python -m benchmarks.tour [EVENTS:PEOPLE]..."""

import sys
from functools import partial
from pathlib import Path

from benchmarks.feature_times import Features, time_features
from benchmarks.two_years import write_lives

SIZES = ("1000:1", "100000:10", "1000000:100")
PLACES = "--kind place"
FEATURES: Features = {
    "import lives --timezone UTC": None,
    "import lives --timezone UTC --json": lambda log: log.imports.add("lives", timezone="UTC"),
    "imports": lambda log: log.imports.all(),
    f"routines {PLACES}": lambda log: log.view(kind="place").routines(),
    f"changes {PLACES}": lambda log: log.view(kind="place").changes(),
    f"compare {PLACES}": lambda log: log.view(kind="place").compare(),
    f"unusual {PLACES}": lambda log: log.view(kind="place").unusual(),
    f"suggest {PLACES} --person p0": lambda log: log.view(kind="place", people="p0").suggest(),
    f"search 'office -> gym' {PLACES}": lambda log: log.view(kind="place").search("office -> gym").to_dict(),
    f"story {PLACES} --html story.html": lambda log: log.view(kind="place").story(),
    f"mine {PLACES}": lambda log: log.view(kind="place").mine(),
    f"mine {PLACES} --algorithm single": lambda log: log.view(kind="place").mine(algorithm="single"),
    f"view {PLACES} --json": lambda log: log.view(kind="place").to_dicts(),
    f"view {PLACES} --shape aligned --json": lambda log: log.view(kind="place").alignments(),
    "query 'MATCH (v:Visit) RETURN v.label, count(*)'": lambda log: log.db.query(
        "MATCH (v:Visit) RETURN v.label, count(*)"
    ),
    "call follows -p label=gym": lambda log: log.procedures.call("follows", {"label": "gym"}),
    "call timeline -p person=p0 --csv": lambda log: log.procedures.call("timeline", {"person": "p0"}).to_dataframe(),
    "call time_spent --csv": lambda log: log.procedures.call("time_spent"),
    "timeline --person p0 --usual": lambda log: log.timeline("p0").usual_day(),
    "guess --person p0 --at 2023-01-10T12:50": lambda log: log.timeuse.propose(person="p0", at="2023-01-10 12:50"),
    "advise --person p0": lambda log: log.advise("p0"),
    "export events events.csv": lambda log: log.export.events("events.csv"),
    "export visits visits.parquet": lambda log: log.export.visits("visits.parquet"),
    f"export view view.graphml {PLACES}": lambda log: log.export.view("view.graphml", log.view(kind="place")),
    "export rdf life.ttl": lambda log: log.export.rdf("life.ttl"),
    "backup backup.zip --replace": lambda log: log.backup("backup.zip", replace=True),
    "check": lambda log: log.check(),
    "relabel --from canteen --to lunch": None,
    "forget --period 2023-01-20 --yes": None,
    "infer": None,
}


if __name__ == "__main__":
    for size in sys.argv[1:] or SIZES:
        events, people = map(int, size.split(":"))
        print(f"{events:,} events, {people:,} people: the command, and Python")
        time_features(FEATURES, partial(write_lives, Path("lives"), events, people))
