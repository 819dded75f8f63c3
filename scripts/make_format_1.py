"""Builds the data folder and the backup of format 1 that the tests open, and records what they hold.

It must run on the release that wrote that format, which is commit 6efa4eb:

    git worktree add ../release 6efa4eb && make -C ../release install
    ORT_DISABLE_TELEMETRY=1 PYTHONPATH=../release ../release/.venv/bin/python -P scripts/make_format_1.py \
        tests/store/format-1

The life is made up. Its photos are crops of scikit-learn's two sample pictures, which NOTICE credits.
"""

import json
import os
import shutil
import sys
import tempfile
import zipfile
from dataclasses import asdict
from pathlib import Path

import lpami
from lpami.store.folder import FORMAT_VERSION
from tests import pictures
from tests.sensors import made_up

LOGS = {
    "checkins.csv": "user,time,place,rating\n"
    + "".join(
        f"{person},2024-02-{day:02} {hour}:15,{place},{day % 5}\n"
        for person in ("ann", "bo")
        for day in range(5, 12)
        for hour, place in ((8, "cafe"), (9, "office"), (19, "pictures"))
    )
    + "ann,someday,cafe,1\nann,2024-02-05 22:00,,1\n",
    "workouts.csv": "start,end,activity\n2024-03-05 18:10,2024-03-05 19:00,rowing\n",
    "films.csv": "user,date,place\nbo,2024-02-06,theatre\nbo,2024-02-13,theatre\n",
    "moods.csv": "user,time,mood,note\n"
    "ann,2024-02-05 21:00,calm,The walk by the canal did me more good than I expected.\n"
    "ann,2024-02-06 21:00,sad,I have still not answered the letter from the landlord.\n"
    "ann,2024-02-07 21:00,,This one has no mood and mentions the dentist.\n",
    "chat.txt": "2024/02/05 13:10 - 花子: the spare key is under the blue pot\n"
    "2024/02/05 14:11 - 太郎: see you at the bakery\n",
}
OPTIONS = {"workouts.csv": {"person": "cy", "timezone": "Europe/Lisbon"}}
SHOTS = (("temple", "04 12"), ("flower", "05 12"), ("temple", "06 12"), ("flower", "09 12"))


def live(log: lpami.Lifelog, files: Path) -> None:
    for name, text in LOGS.items():
        (files / name).write_text(text)
        log.imports.add(files / name, **OPTIONS.get(name, {}))
    (files / "track.gpx").write_text(made_up.gpx(made_up.commute()))
    log.imports.add(files / "track.gpx")
    (files / "labels.txt").write_text(pictures.TEMPLE_OR_FLOWER)
    for number, (scene, when) in enumerate(SHOTS):
        picture = pictures.scene(scene, number).reduce(3)
        pictures.save(files / "Pictures" / f"{number}.jpg", picture, f"2024:03:{when}:00:00", position=made_up.WORK)
    log.imports.add(files / "Pictures", labels=files / "labels.txt")
    log.corrections.relabel(files / "Pictures" / "1.jpg", label="allotment")
    log.corrections.set_aside(files / "Pictures" / "3.jpg")
    log.corrections.rename("pictures", "cinema")
    log.places.name(min(log.places.all(), key=lambda place: place.hours).label, "boathouse")
    log.infer()
    log.timeuse.confirm("eating", person="me", at="2024-03-05 12:00", until="2024-03-05 12:30")
    log.forget(period="2024-02-08..2024-02-09")
    (log.path / "procedures" / "mine.cypher").write_text("// My people.\nMATCH (p:Person) RETURN count(p) AS people\n")


def contents(log: lpami.Lifelog) -> dict[str, object]:
    events = """MATCH (e:Event) RETURN properties(e) AS event ORDER BY e.person, e.kind, e.at, e.seq"""
    return {
        "events": [row["event"] for row in log.db.query(events)],
        "imports": [*map(asdict, log.imports.all())],
        "rejected": [*map(asdict, log.imports.rejected())],
        "forgotten": [*map(asdict, log.imports.forgotten())],
        "photos": [photo.to_dict() for photo in log.photos.find()],
        "places": [*map(asdict, log.places.all())],
        "renames": log.corrections.renames,
    }


def main(target: Path) -> None:
    assert FORMAT_VERSION == 1, "Run this on the release."
    os.environ["TZ"] = "Europe/Paris"
    files = Path(tempfile.gettempdir(), "a-made-up-life")
    files.mkdir()
    target.mkdir(parents=True, exist_ok=True)
    try:
        with lpami.open(files / "data") as log:
            try:
                live(log, files)
                (target / "contents.json").write_text(json.dumps(contents(log), indent=0, default=str) + "\n")
                log.backup(target / "backup.zip", replace=True)
            finally:
                log.db.stop()
        with zipfile.ZipFile(target / "folder.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(log.path.rglob("*")):
                if not (name := file.relative_to(log.path)).is_relative_to("neo4j"):
                    archive.write(file, name)
    finally:
        shutil.rmtree(files)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
