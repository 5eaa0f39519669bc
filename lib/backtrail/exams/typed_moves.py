"""Read the lines of an answer as moves: generously, but never by a guess."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from backtrail.exams.answer_text import WrittenAnswer
from backtrail.hand_search.moves import HandPuzzle, Move
from backtrail.hand_search.sheet import SearchSheet

MOST_MOVES = 1000
_LONGEST_LINE = 300
_NUMBERING = re.compile(r"(?:(?:step|move) *)?\(?\d+ *[.):]? *(?=[^\W\d])|[-*•] *", re.I)
_WORD = re.compile(r"(?<!\w)-?\d+(?:\.\d+)?|\d+|[^\W\d_]+|[^\w\s,.:;=()\[\]{}\"'`“”‘’]")


class MovesRead(NamedTuple):
    moves: list[Move]  # those that cannot be played too
    unread: list[str]  # a sentence on each line that is no move, or could be several
    unplayable: list[str]  # and on each move that the board does not allow there


def read_moves(answer: WrittenAnswer, puzzle: HandPuzzle) -> MovesRead:
    reader, sheet = _MoveReader(puzzle), SearchSheet.blank(puzzle)
    texts = [text for line in answer.lines for text in reader.pieces(line)]
    if len(texts) > MOST_MOVES:
        return MovesRead([], [f"The answer has over {MOST_MOVES:,} moves."], [])
    read = MovesRead([], list(answer.problems), [])
    for number, text in enumerate(texts, start=1):
        fitting, which = reader.meanings(text), f"Move {number}, `{text[:60]}`,"
        if len(fitting) == 1:
            if obstacle := sheet.obstacle(fitting[0]):
                read.unplayable.append(f"{which} cannot be made: {obstacle}.")
            read.moves.append(fitting[0])
            sheet = sheet.after(fitting[0])
        elif fitting:
            read.unread.append(f"{which} could mean `{fitting[0]}` or `{fitting[1]}`.")
        else:
            read.unread.append(f"{which} is not a move on this board.")
    return read


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold().replace("−", "-")))


def _squeezed(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _folded(text: str) -> tuple[str, ...]:
    return _squeezed(text.casefold())


class _MoveReader:
    """The strictest reading that fits decides, since a value may be a bracket or a capital."""

    def __init__(self, puzzle: HandPuzzle) -> None:
        self.exact = {str(move): move for move in puzzle.moves()}
        forms = [(form, move) for move in puzzle.moves() for form in _forms(puzzle, move)]
        self.tables = {each: defaultdict(dict) for each in (_squeezed, _folded, _words)}
        for reading, table in self.tables.items():
            for form, move in forms:
                table[reading(form)][move] = None
        self.in_words = [
            (_words(f"{verb} {puzzle.phrase(move)}"), move)
            for move in puzzle.moves()
            for verb in (move.verb, puzzle.verbs[move.verb])
        ]

    def pieces(self, line: str) -> list[str]:
        parts = [line] if line in self.exact else re.sub(r"\s#\s.*", "", line).split(";")
        return [part.strip() for part in parts if part.strip()]

    def meanings(self, text: str) -> list[Move]:
        if text in self.exact:
            return [self.exact[text]]
        if len(text) > _LONGEST_LINE:
            return []
        if numbering := _NUMBERING.match(text):
            text = text[numbering.end() :]
        for reading, table in self.tables.items():
            if moves := table.get(reading(text)):
                return list(moves)
        typed = _words(text)
        return list({move: None for words, move in self.in_words if _shortens(typed, words)})


def _forms(puzzle: HandPuzzle, move: Move) -> Iterator[str]:
    for verb in (move.verb, puzzle.verbs[move.verb]):
        yield f"{verb} {move.spot} {move.value}"
        yield f"{verb} {puzzle.phrase(move)}"
        yield f"{verb} {move.spot and puzzle.name(move.spot)} {move.value}"


def _shortens(typed: tuple[str, ...], words: tuple[str, ...]) -> bool:
    """Return whether it is the move's sentence less some words, as "place row 2 col 0" is."""
    rest = iter(words)
    return typed[:1] == words[:1] and all(
        any(w == each or (each.isalpha() and len(each) > 2 and w.startswith(each)) for w in rest)
        for each in typed
    )
