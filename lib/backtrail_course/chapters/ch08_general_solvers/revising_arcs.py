"""AC-3, by hand. The list of arcs is a table on the board, so an exam needs no scrap paper."""

from random import Random
from typing import NamedTuple

from backtrail.hand_search.moves import DONE, SKIPPED
from backtrail.hand_search.sheet import SearchSheet
from backtrail.puzzles.boards.drawing import Drawing, Shape, Spot, centre, line, rect, text
from backtrail.puzzles.csp_board import VariablesBoard
from backtrail_course.by_hand import ByHand, Move, Reply, Turn

from .comparisons import LetterDomains, holds, other_in, random_rules

COLUMNS = ["revised", "put back", "revised"]


class TableArc(NamedTuple):
    row: int
    name: str
    rule: str

    def __str__(self) -> str:
        return f"{self.name} in {self.rule}"

    @property
    def boxes(self) -> list[str]:
        return [f"{self.row},{col}" for col in range(len(COLUMNS))]


def arcs_of(rules: list[str]) -> list[TableArc]:
    pairs = [(name, rule) for rule in rules for name in rule[::2]]
    return [TableArc(row, *pair) for row, pair in enumerate(pairs)]


def unsupported(arc: TableArc, left: LetterDomains) -> list[int]:
    other = other_in(arc.rule, arc.name)
    return [
        value
        for value in left[arc.name]
        if not any(holds(arc.rule, {arc.name: value, other: each}) for each in left[other])
    ]


def relies_on(arc: TableArc, revised: TableArc) -> bool:
    """Return whether an arc may have had support from what revising another took away."""
    return arc.rule != revised.rule and other_in(arc.rule, arc.name) == revised.name


def instance(rng: Random) -> tuple[LetterDomains, list[str]]:
    """Return a model in which AC-3 leaves no domain empty, and puts arcs back, but none twice."""
    while True:
        domains = {name: sorted(rng.sample(range(1, 6), rng.choice([3, 4]))) for name in "ABCD"}
        rules = random_rules(rng, "ABCD", rng.choice(["<<<", "<<≠"]))
        left, arcs, put_back = dict(domains), arcs_of(rules), list[TableArc]()
        waiting = set(arcs)
        while waiting:
            waiting.remove(arc := min(waiting))
            if lost := unsupported(arc, left):
                left[arc.name] = [value for value in left[arc.name] if value not in lost]
                put_back += [each for each in arcs if relies_on(each, arc) and each not in waiting]
                waiting |= {each for each in arcs if relies_on(each, arc)}
        if all(left.values()) and len(set(put_back)) == len(put_back) > 1:
            return domains, rules


def statement(domains: LetterDomains, rules: list[str]) -> str:
    return (
        f"The constraints are {', '.join(rules)}. Take the topmost arc that is waiting, such as "
        f"“{arcs_of(rules)[0]}”. (1) Cross out each value of its variable that has no support. "
        "(2) If the variable lost a value, look at its other constraints. In each, the other "
        "variable's arc must wait again: if it is done, tick “put back”. (3) Tick “revised” for "
        "the arc that you took. Finish when no arc is waiting, or a domain is empty."
    )


def status(row: int, is_waiting: bool) -> list[Shape]:
    box = (56 * len(COLUMNS) + 8, 36 * row + 6, 62, 24)
    style, word = ("chosen", "waiting") if is_waiting else ("given", "done")
    return [rect(style, box, 4), text("ink", *centre(box), word)]


class ArcTable(VariablesBoard):
    def __init__(self, domains: LetterDomains, rules: list[str]) -> None:
        super().__init__(domains)
        self.arcs = arcs_of(rules)

    def _draw(self) -> Drawing:
        label = ", ".join(f"{name} from {' '.join(left)}" for name, left in self.domains.items())
        drawing = Drawing(f"A table of arcs, and variables: {label}", domain=list("12345"))
        for index, (name, values) in enumerate(self.domains.items()):
            box = (index % 2 * 166 - 50, index // 2 * 46 - 116, 130, 40)
            drawing.under.append(text("clue", box[0] - 14, box[1] + 20, name, 16))
            drawing.spots[name] = Spot(box, radius=8, notes=values)
        drawing.under += [text("faint", 56 * c + 28, -10, w, 11) for c, w in enumerate(COLUMNS)]
        for arc in self.arcs:
            drawing.under.append(text("ink", -38, 36 * arc.row + 18, arc, 13))
            drawing.under += status(arc.row, is_waiting=True)
            for col, spot in enumerate(arc.boxes):  # a later tick's status covers an earlier one's
                shows = {SKIPPED: status(arc.row, is_waiting=not is_revised(spot))}
                drawing.spots[spot] = Spot((56 * col, 36 * arc.row, 56, 36), shows=shows)
        drawing.over.append(rect("frame", (0, 0, 56 * len(COLUMNS), 36 * len(self.arcs))))
        drawing.pieces[SKIPPED] = [line("trail", -9, 0, -3, 7, 10, -8)]
        return drawing

    def name(self, spot: str) -> str:
        if spot in self.domains:
            return spot
        row, col = map(int, spot.split(","))
        return f"“{COLUMNS[col]}”{['', ' again'][col // 2]} for {self.arcs[row]}"


def decisions(domains: LetterDomains, rules: list[str]) -> LetterDomains:
    return domains | {box: [] for arc in arcs_of(rules) for box in arc.boxes}


def is_revised(spot: str) -> bool:
    return "," in spot and COLUMNS[int(spot[-1])] == "revised"


def next_boxes(arcs: list[TableArc], moves: tuple[Move, ...]) -> dict[TableArc, str]:
    """Return the box after each arc's last tick, if there is one."""
    ticked = {move.spot for move in moves}
    found = {}
    for arc in arcs:
        for box in reversed(arc.boxes):
            if box in ticked:
                break
            found[arc] = box
    return found


def turn(sheet: SearchSheet, domains: LetterDomains, rules: list[str]) -> Turn:
    arcs, moves = arcs_of(rules), sheet.moves
    left = {name: [int(value) for value in sheet.here.notes[name]] for name in domains}
    if empty := [name for name in left if not left[name]]:
        why = f"{empty[0]} has no value left: a wipe-out, so there is no solution."
        return Turn({DONE: Reply(why, empty)}, why)
    begun = max((at + 1 for at, move in enumerate(moves) if is_revised(move.spot)), default=0)
    boxes = next_boxes(arcs, moves)
    waiting = [arc for arc in boxes if is_revised(boxes[arc])]
    before = [arc for arc, box in next_boxes(arcs, moves[:begun]).items() if is_revised(box)]
    if not waiting:
        return Turn({DONE: Reply("No arc is waiting, so AC-3 is over.")}, "No arc is waiting.")
    arc = (before or waiting)[0]
    shrank = any(move[:2] == ("cross", arc.name) for move in moves[begun:])
    found = revising(arc, left, boxes, shrank)
    found.wrong[DONE] = Reply(f"Not yet: {arc} is still waiting.")
    found.variables = {"revising": str(arc)}
    return found


def too_far_right(arc: TableArc, ticked: str, due: str) -> str:
    if not is_revised(ticked):
        return f"{arc} is waiting already, so it need not be put back."
    if is_revised(due):
        return f"That box is for the second time that {arc} is revised. It has had no first."
    return f"{arc} is done. It is revised again only if it has been put back."


def revising(arc: TableArc, left: LetterDomains, boxes: dict[TableArc, str], shrank: bool) -> Turn:
    name, other = arc.name, other_in(arc.rule, arc.name)
    found = Turn({}, f"You are revising {arc}.")
    found.wrong[Move("cross")] = Reply(f"You are revising {arc}, so only {name} can lose a value.")
    lost = unsupported(arc, left)
    for value in left[name]:
        move = Move("cross", name, str(value))
        if value in lost:
            why = f"no value left for {other} passes {arc.rule} with it"
            found.right[move] = Reply(f"Cross out {name} = {value}: {why}.", [other])
        else:
            helper = next(v for v in left[other] if holds(arc.rule, {name: value, other: v}))
            why = f"{name} = {value} has support in {arc.rule}, from {other} = {helper}."
            found.wrong[move] = Reply(why, [other])
    for each, box in boxes.items():
        tick = Move("skip", box)
        for later in each.boxes[each.boxes.index(box) + 1 :]:
            found.wrong[Move("skip", later)] = Reply(too_far_right(each, later, box))
        if each == arc:
            continue
        if is_revised(box):
            found.wrong[tick] = Reply(f"Not yet: you are revising {arc}, so {each} must wait.")
        elif not shrank:
            found.wrong[tick] = Reply(
                f"{name} has lost no value to this arc, so nothing goes back."
            )
        elif each.rule == arc.rule:
            why = f"What {name} lost had no support in {arc.rule}, so {other} did not rely on it."
            found.wrong[tick] = Reply(why)
        elif relies_on(each, arc):
            found.right[tick] = Reply(f"Put back {each}: it may have relied on what {name} lost.")
        else:
            looks_to = other_in(each.rule, each.name)
            found.wrong[tick] = Reply(f"{each} relies on {looks_to}, but it is {name} that shrank.")
    tick = Move("skip", boxes[arc])
    if lost:
        found.wrong[tick] = Reply(f"Not yet: a value of {name} has no support in {arc.rule}.")
    elif found.right:
        found.wrong[tick] = Reply(
            f"Not yet: {name} lost a value. An arc that is done relies on {name}, so put it back."
        )
    else:
        found.right[tick] = Reply(f"Every value of {name} has support in {arc.rule}.")
    return found


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=decisions,
    board=ArcTable,
    verbs={"cross": "Cross out", "skip": "Tick", "done": "Finish"},
    turn=turn,
    moves=(13, 26),
    first=(
        {"A": [1, 2, 3, 5], "B": [2, 3, 5], "C": [2, 4, 5], "D": [2, 3, 4, 5]},
        ["D<A", "B≠C", "B<D"],
    ),
    afterwards="An arc came round again only when a domain that it relied on had shrunk.",
    leads_to="ac3",
)
