"""The instances that one release holds of a question, and which of them an id picks."""

import base64
import hashlib
import json
import unicodedata
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache

from backtrail.hand_search.moves import HandPuzzle


def plain_id(student_id: str) -> str:
    """Return the form in which two ids are compared."""
    return " ".join(unicodedata.normalize("NFKC", student_id).casefold().split())


def packed_pool(puzzles: Mapping[str, HandPuzzle]) -> str:
    """Return one line of text for `Pool`, from the puzzles by their fingerprints."""
    texts = {json.dumps(asdict(each), separators=(",", ":")): key for key, each in puzzles.items()}
    lines = (f"{texts[text]} {text}" for text in sorted(texts))  # like ones pack well together
    return base64.b64encode(zlib.compress("\n".join(lines).encode(), 9)).decode()


class Pool:
    def __init__(self, packed: str) -> None:
        lines = zlib.decompress(base64.b64decode(packed)).decode().split("\n")
        self._texts = dict(line.split(" ", 1) for line in lines)
        self.fingerprints = self._texts.keys()

    def __len__(self) -> int:
        return len(self._texts)

    def fingerprint_for(self, student_id: str) -> str:
        """Return that of the id's instance. It stays the same if other instances are dropped."""
        plain = plain_id(student_id)
        return min(self._texts, key=lambda key: hashlib.sha256(f"{key} {plain}".encode()).digest())

    def puzzle(self, fingerprint: str) -> HandPuzzle:
        return HandPuzzle(**json.loads(self._texts[fingerprint]))


@lru_cache(maxsize=16)
def pool_in(packed: str) -> Pool:
    """Return the pool, unpacked once: the board asks after every move."""
    return Pool(packed)
