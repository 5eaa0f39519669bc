"""Students who do a search by hand, well and badly. Each takes a Setting and a Random.

Each returns its moves, or None if the instance gives it no chance to show its fault.
"""

from functools import partial

from backtrail.hand_search.moves import BACK, DONE, SAVE, VERBS, Move
from backtrail.hand_search.sheet import SearchSheet
from backtrail_course.authoring.hand_questions import load_question
from backtrail_course.authoring.locations import CHAPTERS, ExerciseFile
from backtrail_course.by_hand.instances import _suitable
from backtrail_course.by_hand.readings import views_of
from backtrail_course.by_hand.runs import right_at

PATIENCE = 80  # moves, after which any of them stops


def built_in_instances(seed):
    """Return each built-in question's instances, drawn as they are needed."""
    paths = (path for path in sorted(CHAPTERS.glob("*/*.py")) if b"\nBY_HAND" in path.read_bytes())
    questions = {path.stem: load_question(ExerciseFile(path.stem, path)) for path in paths}
    return {n: (each.setting for each in _suitable(q, seed, [])) for n, q in questions.items()}


def blank(setting):
    return SearchSheet.blank(setting.puzzle)


def is_going(sheet):
    return sheet.moves[-1:] != (DONE,) and len(sheet.moves) < PATIENCE


def possible(sheet):
    return [move for move in sheet.puzzle.moves() if not sheet.obstacle(move)]


def play(setting, choose, sheet=None):
    """Make the move that `choose(sheet, right moves)` gives, until it gives none."""
    sheet = sheet or blank(setting)
    while is_going(sheet) and (move := choose(sheet, right_at(setting, sheet))):
        assert not sheet.obstacle(move)
        sheet = sheet.after(move)
    return list(sheet.moves)


def perfect(setting, rng, sheet=None):
    return play(setting, lambda sheet, right: rng.choice(right), sheet)


def places_a_forbidden_value(setting, sheet, right):
    if setting.question.turn or right[0].verb not in ("place", "reject"):
        return []
    spot, values = right[0].spot, list(setting.values[right[0].spot])
    passed = values[: values.index(right[0].value) + 1]  # which covers a board with no Reject
    moves = (Move("place", spot, v) for v in passed if setting.objection(sheet.here, spot, v))
    return [move for move in moves if move._replace(verb="reject") not in sheet.here.tried]


def rejects_a_good_value(setting, sheet, right):
    return [move._replace(verb="reject") for move in right if move.verb == "place"]


def passes_over_a_good_value(setting, sheet, right):
    if right[0].verb != "place":
        return []
    return right_at(setting, sheet.after(right[0]).after(BACK))[:1]


def steps_back_too_soon(setting, sheet, right):
    return [BACK]


def deduces_wrongly(setting, sheet, right):
    verbs = {move.verb for move in right} & {"cross", "write", "skip"}
    return [move for move in possible(sheet) if move.verb in verbs]


def makes_any_wrong_move(setting, sheet, right):
    return [move for move in possible(sheet) if move != DONE]


def _sheets_along(setting, moves):
    sheets = [blank(setting)]
    for move in moves[:-1]:
        sheets.append(sheets[-1].after(move))
    return sheets


def one_slip(kind, setting, rng, is_early=False):
    """Slip once, at the first chance or at any, and go on rightly from the board that it leaves."""
    chances = []
    for sheet in _sheets_along(setting, perfect(setting, rng)):
        right = right_at(setting, sheet)
        if moves := sorted(set(kind(setting, sheet, right)) & set(possible(sheet)) - set(right)):
            chances.append(sheet.after(rng.choice(moves)))
    return (
        perfect(setting, rng, chances[0] if is_early else rng.choice(chances)) if chances else None
    )


def misses_one_step(setting, rng, is_early=False):
    """Overlook one rejection, deduction or the like. A deduction stays unseen in that branch."""
    moves = perfect(setting, rng)
    chances = [at for at, move in enumerate(moves) if move.verb not in ("place", "back", "done")]
    at = chances[0] if is_early else rng.choice(chances)
    missed, start = moves[at], _sheets_along(setting, moves)[at]
    if missed.verb not in ("cross", "write") or setting.question.turn:
        del moves[at]
        return None if _is_right(setting, moves) else moves  # some steps are optional

    def choose(sheet, right):
        if start.here.node in (level.node for level in sheet.path):
            views = (right_at(view, sheet) for view in views_of(setting))
            right = next(filter(None, ([m for m in each if m != missed] for each in views)))
        return rng.choice(right)

    made = play(setting, choose, start)
    return None if _is_right(setting, made) else made


def _is_right(setting, moves):
    along = zip(_sheets_along(setting, moves), moves, strict=True)
    return all(move in right_at(setting, sheet) for sheet, move in along)


def leaves_out(verb, setting, rng):
    moves = perfect(setting, rng)
    kept = [move for move in moves if move.verb != verb]
    return kept if kept != moves else None


def _changes_one(verbs, change, setting, rng, is_early=False):
    """Put `change(move)` for one move, and go on as if all were well."""
    moves = perfect(setting, rng)
    if not (chances := [at for at, move in enumerate(moves) if move.verb in verbs]):
        return None
    at = chances[0] if is_early else rng.choice(chances)
    return [*moves[:at], *change(moves[at]), *moves[at + 1 :]]


omits_one_place = partial(_changes_one, ["place"], lambda move: [])
one_extra_back = partial(_changes_one, ["back"], lambda move: [move, BACK])
double_clicks = partial(_changes_one, set(VERBS) - {"done"}, lambda move: [move, move])


def gives_only_the_answer(setting, rng):
    """Fill in the first solution, with none of the search that finds it."""
    moves = perfect(setting, rng)
    if SAVE not in moves or BACK not in moves:
        return None
    path = _sheets_along(setting, moves)[moves.index(SAVE)].path
    filled = ([level.choice, *(m for m in level.moves if m.verb == "write")] for level in path)
    return [*(move for each in filled for move in each if move), SAVE, DONE]


def makes_no_deduction(setting, rng):
    views = views_of(setting)
    return perfect(views[-1], rng) if views[1:] else None


def finishes_at_the_first_dead_end(setting, rng):
    if "back" not in setting.puzzle.verbs:
        return None
    return play(setting, lambda sheet, right: DONE if BACK in right else right[0])


def forces_a_way_on(setting, rng):
    """Never step back: where that is due, place a value on the next empty spot regardless."""
    if "back" not in setting.puzzle.verbs:
        return None

    def choose(sheet, right):
        places = (move for move in possible(sheet) if move.verb == "place")
        return next(places, DONE) if BACK in right else right[0]

    return play(setting, choose)


def clicks_at_random(setting, rng):
    sheet = blank(setting)
    for _ in range(rng.randint(5, 60)):
        if moves := [move for move in possible(sheet) if move != DONE]:
            sheet = sheet.after(rng.choice(moves))
    return [*sheet.moves, DONE]


def presses_buttons_at_random(setting, rng):
    """Every button is as likely as any other, and so Finish comes soon."""

    def choose(sheet, right):
        moves = possible(sheet)
        verb = rng.choice(sorted({move.verb for move in moves}))
        return rng.choice([move for move in moves if move.verb == verb])

    return play(setting, choose)


def takes_the_first_value(setting, rng):
    """Give each spot in turn the first move that the board offers on it."""
    firsts = {}
    for move in setting.puzzle.moves():
        firsts.setdefault(move.spot, move)
    moves = [move for spot, move in firsts.items() if spot]
    return [*moves, *[SAVE] * ("save" in setting.puzzle.verbs), DONE]


def rejects_everything(setting, rng):
    """Turn down each value of the first spot, or else cross out or skip all that can be."""
    puzzle = setting.puzzle
    verb = next((each for each in ("reject", "cross", "skip") if each in puzzle.verbs), None)
    moves = [move for move in puzzle.moves() if move.verb == verb]
    if verb == "reject":
        moves = [move for move in moves if move.spot == moves[0].spot]
    return [*moves, DONE] if moves else None


def finishes_at_once(setting, rng):
    return [DONE]


def repeats_a_branch(setting, rng):
    """Go two choices down and back up, again and again."""
    moves = perfect(setting, rng)
    places = [at for at, move in enumerate(moves) if move.verb == "place"]
    if len(places) < 2 or BACK in moves[: places[1]]:
        return None
    return [*moves[: places[0]], *[*moves[places[0] : places[1] + 1], BACK, BACK] * 10, DONE]


_SLIPS = [
    places_a_forbidden_value,
    rejects_a_good_value,
    passes_over_a_good_value,
    steps_back_too_soon,
    deduces_wrongly,
    makes_any_wrong_move,
]
SLIP_ONCE = {
    f"{name}, {when}": partial(student, is_early=when == "early")
    for name, student in [
        *((kind.__name__, partial(one_slip, kind)) for kind in _SLIPS),
        ("misses_one_step", misses_one_step),
        ("omits_one_place", omits_one_place),
        ("one_extra_back", one_extra_back),
        ("double_clicks", double_clicks),
    ]
    for when in ("early", "anywhere")
}
PARTLY_RIGHT = {
    "leaves_out_rejections": partial(leaves_out, "reject"),
    "leaves_out_every_back": partial(leaves_out, "back"),
    "gives_only_the_answer": gives_only_the_answer,
    "makes_no_deduction": makes_no_deduction,
    "finishes_at_the_first_dead_end": finishes_at_the_first_dead_end,
    "forces_a_way_on": forces_a_way_on,
}
BLIND = {
    each.__name__: each
    for each in [
        clicks_at_random,
        presses_buttons_at_random,
        takes_the_first_value,
        rejects_everything,
        finishes_at_once,
        repeats_a_branch,
    ]
}
STUDENTS = {"perfect": perfect, **SLIP_ONCE, **PARTLY_RIGHT, **BLIND}
