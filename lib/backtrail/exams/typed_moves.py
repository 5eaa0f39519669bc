"""Read the lines of an answer as moves: generously, but never by a guess."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from backtrail.exams.answer_text import QUOTES, WrittenAnswer
from backtrail.hand_search.moves import HandPuzzle, Move
from backtrail.hand_search.sheet import SearchSheet

MOST_MOVES = 1000
_LONGEST_LINE = 300
_NUMBERING = re.compile(r"(?:(?:step|move) *)?\(?\d+ *[.):]? *(?=[^\W\d])|[-*•] *", re.I)
_WORD = re.compile(r"(?<!\w)-?\d+(?:\.\d+)?|\d+|[^\W\d_]+|[^\w\s,.:;=()\[\]{}\"'`“”‘’]")
_OTHER_NAMES = {
    "back": ["backtrack", "back track", "back up", "go back", "stepback"],
    "done": ["finished"],
}
_UNDO = re.compile(r"\bundo\b", re.I)  # on the board, Undo is not Step back

Words = tuple[str, ...]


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
        elif _UNDO.search(text) and "back" in puzzle.verbs:
            read.unread.append(f"{which} could mean `back`, or that the last move was a mistake.")
        else:
            read.unread.append(f"{which} is not a move on this board.")
    return read


def _words(text: str) -> Words:
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold().replace("−", "-")))


def _squeezed(text: str) -> Words:
    return tuple(text.split())


def _folded(text: str) -> Words:
    return _squeezed(re.sub(f"[,{QUOTES}]", " ", text.casefold()).rstrip("."))


class _MoveReader:
    """The strictest reading that fits decides, since a value may be a bracket or a capital."""

    def __init__(self, puzzle: HandPuzzle) -> None:
        self.exact = {str(move): move for move in puzzle.moves()}
        self.tables: dict[Callable[[str], Words], dict[Words, dict[Move, None]]] = {
            each: defaultdict(dict) for each in (_squeezed, _folded, _words)
        }
        self.sentences: list[tuple[Words, Words, Move]] = []
        self.names = {v: [v, words, *_OTHER_NAMES.get(v, [])] for v, words in puzzle.verbs.items()}
        self.comment = " # " if "#" in repr(puzzle.choices) else "#"  # it may be part of a move
        verbs = "|".join(re.escape(name) for names in self.names.values() for name in names)
        self.puzzle, self.between = puzzle, re.compile(rf";|,(?= *(?:{verbs})\b)", re.I)

    def _learn_other_spellings(self, puzzle: HandPuzzle) -> None:
        """This is slow, and moves that the board wrote have no need of it."""
        for move in puzzle.moves():
            name, phrase = move.spot and puzzle.name(move.spot), puzzle.phrase(move)
            for verb in self.names[move.verb]:
                self.sentences.append((_words(verb), _words(phrase), move))
                for rest in (f"{move.spot} {move.value}", f"{name} {move.value}", phrase):
                    for reading, table in self.tables.items():
                        if reading(move.value) or not move.value:  # or it could be left out
                            table[reading(f"{verb} {rest}")][move] = None

    def pieces(self, line: str) -> list[str]:
        parts = (
            [line] if line in self.exact else self.between.split(line.partition(self.comment)[0])
        )
        return [part.strip() for part in parts if part.strip()]

    def meanings(self, text: str) -> list[Move]:
        if text in self.exact:
            return [self.exact[text]]
        if len(text) > _LONGEST_LINE:
            return []
        if not self.sentences:
            self._learn_other_spellings(self.puzzle)
        if numbering := _NUMBERING.match(text):
            text = text[numbering.end() :]
        for reading, table in self.tables.items():
            if moves := table.get(reading(text)):
                return list(moves)
        typed = _words(text)
        fitting = (
            move
            for verb, phrase, move in self.sentences
            if typed[: len(verb)] == verb and _shortens(typed[len(verb) :], phrase)
        )
        return list(dict.fromkeys(fitting))


def _shortens(typed: Words, phrase: Words) -> bool:
    """Return whether it is the phrase less some words, as "row 2 col 0" is.

    It must keep every number. Bare numbers will not do, since the phrase has its own order.
    """
    rest, named = iter(phrase), [each for each in typed if each.isalpha() and len(each) > 2]
    numbers = [[each for each in words if not each.isalpha()] for words in (typed, phrase)]
    return (
        bool(named)
        and numbers[0] == numbers[1]
        and all(
            any(word == each or (each in named and word.startswith(each)) for word in rest)
            for each in typed
        )
    )
