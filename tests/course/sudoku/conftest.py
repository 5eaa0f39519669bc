import re
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def outside_data():
    folder = Path(__file__).parents[4] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public puzzle collections are not at ../shared/data")
    return folder


@pytest.fixture(scope="session")
def collection(outside_data):
    """The puzzles of a one-to-a-line file, found without the reader."""

    def puzzles(name):
        lines = (outside_data / "sudoku" / name).read_text().splitlines()
        matches = [re.search(r"[\d.]{81}", line) for line in lines]
        return [match[0].replace("0", ".") for match in matches if match]

    return puzzles
