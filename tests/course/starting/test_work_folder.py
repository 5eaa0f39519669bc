import json
import os
from pathlib import Path

import pytest
from jupyterlab.commands import get_app_dir
from jupyterlab_server.settings_utils import get_settings

from backtrail_course.building.lab_defaults import use_lab_defaults
from backtrail_course.errors import UserError
from backtrail_course.starting.work_folder import folder_and_options


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def with_a_chapter(folder):
    (folder / "02-checkers").mkdir(parents=True)
    (folder / "02-checkers/02-checkers.ipynb").touch()
    return folder


@pytest.mark.parametrize(
    ("words", "folder"),
    [
        ("", "backtrail-work"),
        ("mine --no-browser", "mine"),
        ("--no-browser mine", "mine"),
        ("-y mine --port 8899", "mine"),
        ("--port=8899 mine", "mine"),
        ("--port 8899 mine", "mine"),
        ("--port 8899", "backtrail-work"),
        ("--ServerApp.base_url=/a/ --browser firefox", "backtrail-work"),
    ],
)
def test_the_folder_is_found_among_the_options(words, folder):
    options = [word for word in words.split() if word != "mine"]
    assert folder_and_options(words.split()) == (Path(folder), options)


def test_two_folders_are_refused():
    with pytest.raises(UserError, match="name one folder"):
        folder_and_options(["my", "work"])


@pytest.mark.parametrize("name", ["backtrail-work", "mine"])
@pytest.mark.parametrize("within", [".", "02-checkers"])
def test_inside_a_work_folder_that_one_is_opened(name, within, tmp_path, monkeypatch):
    monkeypatch.chdir(with_a_chapter(tmp_path / name) / within)
    assert folder_and_options([])[0] == tmp_path / name


def test_a_stray_copy_inside_the_work_folder_does_not_hide_it(tmp_path, monkeypatch):
    monkeypatch.chdir(with_a_chapter(tmp_path / "backtrail-work"))
    with_a_chapter(tmp_path / "backtrail-work/backtrail-work")
    assert folder_and_options([])[0] == tmp_path / "backtrail-work"


def test_a_courses_masters_are_not_taken_for_work(tmp_path, monkeypatch):
    (tmp_path / "backtrail.toml").touch()
    monkeypatch.chdir(with_a_chapter(tmp_path / "source"))
    assert folder_and_options([])[0] == Path("backtrail-work")


def test_lines_are_numbered_by_default_and_the_users_setting_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    use_lab_defaults()
    own = {"codeCellConfig": {"lineNumbers": False}}
    (tmp_path / "@jupyterlab/notebook-extension").mkdir(parents=True)
    (tmp_path / "@jupyterlab/notebook-extension/tracker.jupyterlab-settings").write_text(
        json.dumps(own)
    )
    folders = [f"{get_app_dir()}/settings", f"{get_app_dir()}/schemas", str(tmp_path)]
    found, _ = get_settings(*folders, "@jupyterlab/notebook-extension:tracker")
    assert found["schema"]["properties"]["codeCellConfig"]["default"]["lineNumbers"] is True
    assert found["settings"] == own
