import json
import zipfile

import pytest

from backtrail_course.building import writing
from backtrail_course.building.writing import (
    MANIFEST,
    files_under,
    require_usable,
    write_folder,
    write_folder_and_zip,
)
from backtrail_course.errors import UserError

FIRST = {"index.html": b"one", "old/solution.html": b"secret", "a/b/c.txt": b"deep"}
SECOND = {"index.html": b"two", "a/b/c.txt": b"deep"}


def test_a_second_run_replaces_the_first_and_keeps_what_others_put_there(tmp_path):
    write_folder(tmp_path, FIRST)
    (tmp_path / "CNAME").write_bytes(b"mine")
    write_folder(tmp_path, SECOND)
    assert files_under(tmp_path) == {**SECOND, "CNAME": b"mine"}
    assert not (tmp_path / "old").exists()


def test_a_folder_that_loses_our_last_file_keeps_anothers(tmp_path):
    write_folder(tmp_path, FIRST)
    (tmp_path / "old/notes.txt").write_bytes(b"mine")
    write_folder(tmp_path, SECOND)
    assert files_under(tmp_path) == {**SECOND, "old/notes.txt": b"mine"}


@pytest.mark.parametrize("name", FIRST)
def test_an_edited_file_is_neither_replaced_nor_deleted(tmp_path, name):
    write_folder(tmp_path, FIRST)
    (tmp_path / name).write_bytes(b"an evening's work")
    with pytest.raises(UserError, match="has been edited"):
        write_folder(tmp_path, SECOND)
    assert files_under(tmp_path) == {**FIRST, name: b"an evening's work"}


@pytest.mark.parametrize("name", ["index.html", "index.html/inside", "a", "a/b"])
def test_nothing_is_written_if_somebody_elses_file_is_in_the_way(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(UserError, match="not written by this command"):
        write_folder(tmp_path, FIRST)
    assert files_under(tmp_path) == {name: b"mine"}
    assert not (tmp_path / MANIFEST).exists()


def test_a_link_is_not_written_through(tmp_path):
    for name in ("out", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "out/a").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(UserError):
        write_folder(tmp_path / "out", FIRST)
    assert not list((tmp_path / "elsewhere").iterdir())


@pytest.mark.parametrize("text", ["", "[1]", '{"a": 1}', json.dumps({"../beside": ["0"]})])
def test_a_damaged_manifest_is_refused(tmp_path, text):
    (tmp_path / MANIFEST).write_text(text)
    with pytest.raises(UserError, match="damaged"):
        require_usable(tmp_path)


def test_a_run_that_was_cut_short_can_be_repeated(tmp_path, monkeypatch):
    put = writing.write_whole

    def until_the_disk_is_full(path, data):
        if path.name == "c.txt":
            raise OSError("no space left")
        put(path, data)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="no space"):
        patch.setattr(writing, "write_whole", until_the_disk_is_full)
        write_folder(tmp_path, FIRST)
    write_folder(tmp_path, SECOND)
    assert files_under(tmp_path) == SECOND


def test_a_file_and_a_course_folder_are_no_destinations(tmp_path):
    (tmp_path / "backtrail.toml").write_text("")
    with pytest.raises(UserError, match="is a file"):
        require_usable(tmp_path / "backtrail.toml")
    with pytest.raises(UserError, match="is a course folder"):
        require_usable(tmp_path)


def test_the_zip_holds_only_what_was_written(tmp_path):
    folder = tmp_path / "week 1.5"
    write_folder_and_zip(folder, FIRST)
    (folder / "marks.csv").write_text("private")
    assert write_folder_and_zip(folder, SECOND) == tmp_path / "week 1.5.zip"
    with zipfile.ZipFile(tmp_path / "week 1.5.zip") as archive:
        found = {name: archive.read(name) for name in archive.namelist()}
    assert found == {f"week 1.5/{name}": data for name, data in SECOND.items()}


@pytest.mark.parametrize("was_ours", [True, False])
def test_a_zip_that_holds_somebodys_file_is_kept(tmp_path, was_ours):
    if was_ours:
        write_folder_and_zip(tmp_path / "out", FIRST)
    with zipfile.ZipFile(tmp_path / "out.zip", "a") as archive:
        archive.writestr("slides.pdf", "mine")
    before = files_under(tmp_path)
    with pytest.raises(UserError, match=r"out\.zip"):
        write_folder_and_zip(tmp_path / "out", SECOND)
    assert files_under(tmp_path) == before
