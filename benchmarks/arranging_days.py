"""The three public logs as people's days, in which labels stand in for images."""

from pathlib import Path
from xml.etree import ElementTree

import pandas as pd


def wearable_camera(data: Path) -> pd.DataFrame:
    frames = pd.read_csv(data / "wearable-camera" / "activities.csv.gz", parse_dates=["time"])
    return frames.rename(columns={"activity": "label"})


def homes(data: Path) -> pd.DataFrame:
    """The start of each activity. The artificial first and last events of each day would give the order away."""
    rows = []
    for file in sorted((data / "homes").glob("*.xes")):
        for event in ElementTree.parse(file).iterfind(".//{*}event"):
            said = {child.get("key"): child.get("value") for child in event}
            if said["lifecycle:transition"] == "start" and said["concept:name"] not in ("Start", "End"):
                rows.append((file.name.split("_")[1], pd.Timestamp(said["time:timestamp"][:19]), said["concept:name"]))
    return pd.DataFrame(rows, columns=["user", "time", "label"])


def nyc_weeks(data: Path) -> pd.DataFrame:
    checkins = pd.read_csv(data / "checkins" / "nyc_weeks.csv.gz", parse_dates=["time"])
    return checkins.rename(columns={"category": "label"})[["user", "time", "label"]]
