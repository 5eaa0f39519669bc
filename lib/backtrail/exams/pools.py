"""The instances that one release holds of a question, and which of them an id picks."""

import base64
import hashlib
import json
import re
import unicodedata
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache

from backtrail.hand_search.moves import HandPuzzle

_SEAM = re.compile(r"(?<=[\]}],)")


def plain_id(student_id: str) -> str:
    """Return the form in which two ids are compared."""
    return " ".join(unicodedata.normalize("NFKC", student_id).casefold().split())


def packed_pool(puzzles: Mapping[str, HandPuzzle]) -> str:
    """Return one line of text for `Pool`, from the puzzles by their fingerprints."""
    numbers: dict[str, int] = {}  # instances have most pieces of their JSON in common
    rows = {
        key: [numbers.setdefault(piece, len(numbers)) for piece in _SEAM.split(_json(asdict(each)))]
        for key, each in puzzles.items()
    }
    return base64.b64encode(zlib.compress(_json([list(numbers), rows]).encode(), 9)).decode()


def _json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


class Pool:
    def __init__(self, packed: str) -> None:
        self._pieces, rows = json.loads(zlib.decompress(base64.b64decode(packed)))
        self._rows: dict[str, list[int]] = rows
        self.fingerprints = self._rows.keys()

    def __len__(self) -> int:
        return len(self._rows)

    def fingerprint_for(self, student_id: str) -> str:
        """Return that of the id's instance. It stays the same if other instances are dropped."""
        plain = plain_id(student_id)
        return min(self._rows, key=lambda key: hashlib.sha256(f"{key} {plain}".encode()).digest())

    def puzzle(self, fingerprint: str) -> HandPuzzle:
        return HandPuzzle(**json.loads("".join(self._pieces[at] for at in self._rows[fingerprint])))


@lru_cache(maxsize=16)
def pool_in(packed: str) -> Pool:
    """Return the pool, unpacked once: the board asks after every move."""
    return Pool(packed)
