import json
import stat

import pytest

from lpami import LpamiError
from lpami.runtime.progress import silent
from lpami.store.folder import DataFolder


def test_the_format_and_the_home_zone_are_recorded(tmp_path):
    DataFolder(tmp_path).create()
    settings = json.loads((tmp_path / "lpami.json").read_text())
    assert (settings["format"], settings["home_zone"]) == (2, "Europe/Paris")
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "lpami.json").write_text('{"format": 3}')
    with pytest.raises(LpamiError, match="Upgrade LPaMI"):
        DataFolder(tmp_path).ledger()


def test_a_folder_of_other_things_is_left_as_it_is(tmp_path):
    tmp_path.chmod(0o755)
    (tmp_path / "scratch").mkdir()
    with pytest.raises(LpamiError, match="'scratch', which LPaMI would overwrite"):
        DataFolder(tmp_path).create()
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o755


@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_text("{")])
def test_a_damaged_ledger_costs_no_batch(tmp_path, damage):
    folder = DataFolder(tmp_path)
    with folder.writing(silent):
        pass
    (folder.batches / "precious").mkdir()
    damage(tmp_path / "ledger.json")
    with pytest.raises(LpamiError, match=r"ledger\.json cannot be read"), folder.writing(silent):
        pass
    assert (folder.batches / "precious").exists()
