"""Every step of a recording is a moment that the search logged, and the steps keep their order."""

import copy
import linecache
import sys
from collections import Counter, deque
from contextlib import suppress
from random import Random
from typing import NamedTuple

import pytest
from generated_searches import NO_COLOURS, STYLES, generate

from backtrail.puzzles import boards
from backtrail.tracing import narration
from backtrail.tracing.inferred_partial import CHOICES, LATEST
from backtrail.tracing.sentences import value_text
from backtrail.tracing.tracer import capture

SEARCHES_PER_STYLE = 12
FOLLOWED = ("solve", "go", "fits", "__init__")


class Moment(NamedTuple):
    node: int
    values: dict  # by expression, where it has a value
    notes: Counter  # how often each thing has been done so far
    last_note: str
    held: str  # the text of every variable, and of what is being returned


def load(text, **given):
    file = f"generated-{hash(text)}.py"
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    exec(compile(text, file, "exec"), given)
    return given["solve"]


def log_of(search, expressions):
    """Run it with none of the kit's code, and note the state wherever Python lets us look."""
    moments, notes, nodes = [], [""], {}
    solve = load(search.logging, note=notes.append)
    codes = {text: compile(text, "<log>", "eval") for text in expressions}

    def look(frame, returned=None):
        frames = []
        while frame.f_globals is solve.__globals__:
            frames.insert(0, frame)
            frame = frame.f_back
        visible, node, values = dict(solve.__globals__), 0, {}
        for each in frames:
            if each.f_code.co_name in FOLLOWED:
                visible |= each.f_locals
            if each.f_code.co_name == "go":
                node = nodes.setdefault(each, len(nodes))
        own = [name for name in visible if not name.startswith("__")]
        for text, code in codes.items():
            with suppress(NameError, AttributeError):
                value = eval(code, visible)
                values[text] = copy.copy(list(value) if isinstance(value, deque) else value)
        moments.append(
            Moment(
                node, values, Counter(notes), notes[-1], repr([*map(visible.get, own), returned])
            )
        )

    def hook(frame, event, arg):
        if frame.f_code.co_name not in FOLLOWED:
            return None
        look(frame, arg)
        if event == "return" and frame.f_back.f_globals is solve.__globals__:
            look(frame.f_back)
        return hook

    usual = sys.gettrace()
    sys.settrace(hook)
    try:
        solve(*search.args)
    finally:
        sys.settrace(usual)
    return moments


def claim_of(step):
    """What a step says that the code has just done, in the words of the log."""
    if step.kind == "undo" or "Take back" in step.say:
        return "undo"
    if step.kind == "try" or step.trying or "passes over" in step.say:
        return "reject"
    if step.kind == "save" and "handed back" not in step.say:
        return "save"
    return "choose" if step.kind == "place" or "Place " in step.say else ""


def true_board(search, partial, moment):
    if not partial.board.knows_rules:
        return partial.board.read(moment.values.get(partial.name))
    chosen = moment.values.get(search.chosen, [])
    if partial.upto:
        chosen = chosen[: moment.values.get(partial.upto, 0)]
    marks = {}
    for vertex, colour in enumerate(chosen[: partial.board.size]):
        if str(colour) not in partial.board.values:  # the board ends where the list stops fitting
            break
        marks[str(vertex)] = str(colour)
    return marks


def first_false_step(search, script):
    steps, partial = script.recording.steps, script.partial
    names = {name for step in steps for name in step.variables} - {CHOICES, LATEST, "self"}
    log = log_of(search, {*names, search.chosen})
    at, variables, marks, answer, claimed = 0, {}, {}, None, Counter()

    def shows(moment, step):
        if moment.node != step.node:
            return False
        is_in_helper = "chosen" in variables  # where `path` may be a global that the search hides
        for name in (names & variables.keys()) - ({"path"} if is_in_helper else set()):
            if name not in moment.values or value_text(moment.values[name]) != variables[name]:
                return False
        if claim := claim_of(step):
            is_new = moment.notes[claim] > claimed[claim]
            if not is_new or (claim == "reject" and moment.last_note != claim):
                return False
        is_drawn = marks and partial.board.knows_rules
        if step.saved and step.saved.startswith("[") and step.saved not in moment.held:
            if not is_drawn or partial.board.read(eval(step.saved)) != marks:
                return False
        # The last answer stays up while it is handed to callers whose own copies never held it.
        is_kept = marks == answer and moment.notes["choose"] == log[-1].notes["choose"]
        if not partial or is_kept or (is_in_helper and not step.marks) or partial.name == LATEST:
            return True
        if partial.name not in variables or (step.kind == "end" and "result" in variables):
            # Out of sight, as it is from the wrapper.
            return not step.marks or not marks
        return marks == (true_board(search, partial, moment) or {})

    for number, step in enumerate(steps):
        variables = {k: v for k, v in (variables | step.variables).items() if v is not None}
        marks = {k: v for k, v in (marks | step.marks).items() if v is not None}
        at = next((i for i in range(at, len(log)) if shows(log[i], step)), None)
        if at is None:
            return f"Step {number} never happened: {step.kind}, {step.say!r}, {variables}, {marks}"
        claimed[claim_of(step)] = log[at].notes[claim_of(step)]
        answer = marks if step.kind == "save" or "for an answer" in step.say else answer
    return None


def told(style, seeds):
    """Yield each search with its script: on the colouring board or none, in full or briefly.

    Each has a pause somewhere, as a replay does.
    """
    for seed in seeds:
        rng = Random(f"{style} {seed}")
        search = generate(rng, style)
        run = capture(load(search.plain), search.args)
        assert run.ending == "returned", (search.plain, run.error)
        with pytest.MonkeyPatch.context() as patch:
            if seed % 4 == 3:
                patch.setattr(narration, "MAX_DETAILED_NODES", 0)
            board = boards.make(
                "colouring" if seed % 3 and style not in NO_COLOURS else "", search.args
            )
            pause = rng.choice([e.index for e in run.events if e.call.node or not run.profile])
            yield search, narration.narrate(run, "solve", board, pause)


@pytest.mark.parametrize("style", STYLES)
def test_every_step_happened(style):
    for search, script in told(style, range(SEARCHES_PER_STYLE)):
        assert not (why := first_false_step(search, script)), f"{why}\n{search.plain}"


@pytest.mark.parametrize("style", ["if", "generator"])
def test_no_colouring_that_breaks_a_rule_is_listed_as_a_solution(style):
    refused = 0
    for seed in range(6):
        search = generate(Random(seed), style)
        careless = search.plain.replace("chosen[u] != c", "True")
        graph, board = search.args[0], boards.make("colouring", search.args)
        script = narration.narrate(capture(load(careless), search.args), "solve", board)
        refused += script.first_false_answer is not None
        if script.partial and script.partial.board is board:
            for text in filter(None, (step.saved for step in script.recording.steps)):
                colours = eval(text)
                assert all(colours[u] != colours[v] for v, us in enumerate(graph) for u in us)
    assert refused


def test_colours_counted_from_one_are_drawn_as_a_plain_row():
    two_colours = [pair for pair in told("if", range(30)) if pair[0].args[1] == 2]
    scripts = [
        s for each, s in two_colours if "range(1," in each.plain and "if k:" not in each.plain
    ]
    says = [step.say for script in scripts for step in script.recording.steps]
    assert any("Place" in say for say in says) and not any("colour" in say for say in says)


def test_the_plain_styles_are_still_told_in_full():
    scripts = [script for _, script in told("if", range(SEARCHES_PER_STYLE))]
    claims = Counter(claim_of(step) for script in scripts for step in script.recording.steps)
    assert min(claims[claim] for claim in ("choose", "undo", "reject", "save")) > len(scripts)
