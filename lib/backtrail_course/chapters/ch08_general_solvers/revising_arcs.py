"""AC-3, by hand. The list of arcs is a table on the board, so an exam needs no scrap paper."""

from random import Random
from typing import NamedTuple

from backtrail.hand_search.moves import DONE, SKIPPED
from backtrail.hand_search.sheet import SearchSheet
from backtrail.puzzles.boards.drawing import Drawing, Spot, line, rect, text
from backtrail.puzzles.csp_board import VariablesBoard
from backtrail_course.by_hand import ByHand, Move, Reply, Turn

from .comparisons import LetterDomains, holds, other_in, random_rules

COLUMNS = ["revised", "put back", "revised", "put back", "revised"]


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


def instance(rng: Random) -> tuple[LetterDomains, list[str]]:
    """Return a model in which one sweep is not enough, and two leave no domain empty."""
    while True:
        domains = {name: sorted(rng.sample(range(1, 6), rng.choice([3, 4]))) for name in "ABCD"}
        rules = random_rules(rng, "ABCD", rng.choice(["<<<", "<<≠"]))
        left, sizes = dict(domains), []
        for _ in range(2):
            for arc in arcs_of(rules):
                left[arc.name] = sorted(set(left[arc.name]) - set(unsupported(arc, left)))
            sizes.append(sum(map(len, left.values())))
        if sizes[1] < sizes[0] and all(left.values()):
            return domains, rules


def statement(domains: LetterDomains, rules: list[str]) -> str:
    return (
        f"Make the domains arc consistent with {', '.join(rules)}. An arc is waiting if its next "
        "empty box is under “revised”. Take the topmost one that is waiting. (1) Cross out the "
        "values of its variable that have no support in its constraint. (2) If any went, then in "
        "each other constraint on that variable, tick “put back” for the other variable's arc, "
        "unless it is waiting. (3) Tick “revised” for the arc that you took. Finish when no arc is "
        "waiting, or at a wipe-out."
    )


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
        drawing.under += [text("faint", 50 * c + 25, -10, w, 10) for c, w in enumerate(COLUMNS)]
        for arc in self.arcs:
            drawing.under.append(text("ink", -38, 36 * arc.row + 18, arc, 13))
            for col, spot in enumerate(arc.boxes):
                drawing.spots[spot] = Spot((50 * col, 36 * arc.row, 50, 36))
        drawing.over.append(rect("frame", (0, 0, 50 * len(COLUMNS), 36 * len(self.arcs))))
        drawing.pieces[SKIPPED] = [line("trail", -9, 0, -3, 7, 10, -8)]
        return drawing

    def name(self, spot: str) -> str:
        if spot in self.domains:
            return spot
        row, col = map(int, spot.split(","))
        return f"“{COLUMNS[col]}”{['', ' again', ' a third time'][col // 2]} for {self.arcs[row]}"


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
    if arc.name in sheet.here.marks:  # ticked by mistake, so nothing more of it can be crossed out
        left[arc.name] = []
    found = revising(arc, left, boxes, shrank)
    found.wrong[DONE] = Reply(f"Not yet: {arc} is still waiting.")
    found.variables = {"revising": str(arc), "waiting": ", ".join(map(str, waiting))}
    return found


def revising(arc: TableArc, left: LetterDomains, boxes: dict[TableArc, str], shrank: bool) -> Turn:
    name, other = arc.name, other_in(arc.rule, arc.name)
    found = Turn({}, f"You are revising {arc}, and each arc's boxes are ticked from the left.")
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
        if each == arc:
            continue
        if is_revised(box):
            found.wrong[tick] = Reply(f"Not yet: you are revising {arc}, and {each} must wait.")
        elif not shrank:
            found.wrong[tick] = Reply(
                f"{name} has lost no value to this arc, so nothing goes back."
            )
        elif each.rule == arc.rule:
            why = f"What {name} lost had no support in {arc.rule}, so {other} did not rely on it."
            found.wrong[tick] = Reply(why)
        elif other_in(each.rule, each.name) == name:
            found.right[tick] = Reply(f"Put back {each}: it may have relied on what {name} lost.")
        else:
            looks_to = other_in(each.rule, each.name)
            found.wrong[tick] = Reply(f"{each} relies on {looks_to}, but it is {name} that shrank.")
    tick = Move("skip", boxes[arc])
    if lost:
        found.wrong[tick] = Reply(f"Not yet: a value of {name} has no support in {arc.rule}.")
    elif found.right:
        found.wrong[tick] = Reply(
            f"Not yet: {name} shrank, and an arc that relies on it must go back."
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
