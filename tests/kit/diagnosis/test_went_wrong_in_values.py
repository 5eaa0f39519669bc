"""The row `Went wrong` for values and memos: what it says, and that all of it happened."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import pytest

from backtrail import catalog
from backtrail.core.contracts import Case
from backtrail.diagnosis.evidence import Evidence
from backtrail.diagnosis.persistent_variables import preserved
from backtrail.diagnosis.went_wrong import find_wrong_step
from backtrail.diagnosis.went_wrong.watching.reruns import reruns_of
from backtrail.running.trial import try_cases
from backtrail_course.authoring.answers import load, run_source, source_of
from backtrail_course.authoring.built_in import lessons

TEXT = Path(__file__).with_name("went_wrong.txt").read_text(encoding="utf-8")
ANSWERS = dict(block.split("\n", 1) for block in re.split("^=== ", TEXT, flags=re.M)[1:])


@cache
def task_named(name):
    tasks = (catalog.chapter(each).tasks.get(name) for each in catalog.chapter_ids())
    return replace(next(filter(None, tasks)), seconds=0.3)


def evidence_on(name, source, part="check", task=None):
    variables = {"__name__": "__main__"}
    run_source(source, f"<{name} {hash(source)}>", variables)
    fn, task = variables[name], task or task_named(name)
    report = try_cases(fn, task, part, task.visible_cases(part))
    return report.case and Evidence(fn, task, report.case, report.fault)


def step_in(evidence):
    with preserved(evidence.fn):
        return find_wrong_step(
            evidence, "pruning" if evidence.fault.kind == "too slow" else "check"
        )


@pytest.mark.parametrize("heading", ANSWERS)
def test_the_sentence_its_line_and_its_moment(heading):
    """Each answer ends with the sentence in a comment, or with none where it must stay silent."""
    name, _, *part = heading.split()
    source, _, wanted = ANSWERS[heading].partition("# Went wrong:")
    evidence = evidence_on(name, source, *part)
    code = evidence.fn.__code__
    step = step_in(evidence)
    assert (step.say if step else "") == " ".join(wanted.replace("\n#", " ").split())
    assert evidence.fn.__code__ is code
    if step:
        assert step.place.text == source.split("\n")[step.place.line - 1].strip()
        assert re.search(rf"[Ll]ine {step.place.line}\b", step.say)
    if step and step.event is not None and "cache" not in step.say:
        assert evidence.first.run.events[step.event].line == step.place.line


def test_instrumented_code_does_what_the_plain_code_does():
    exercises = [each for lesson in lessons() for each in lesson.exercises]
    for exercise in Random(1).sample(exercises, 25):
        task = catalog.chapter(exercise.path.parent.name[2:].replace("_", "-")).tasks[exercise.name]
        cases = task.visible_cases("check")
        for variant in exercise.right[:2]:
            fn = load(exercise, source_of(exercise, variant))
            report = try_cases(lambda *args, **options: 1 / 0, task, "check", cases[:1])
            evidence = Evidence(fn, task, cases[0], report.fault._replace(kind="too slow"))
            with reruns_of(evidence) as reruns:
                runs = [reruns.run(case) for case in cases[:12:3]]
                runs.append(reruns.run(cases[0], notes_from=0))
            assert runs[0].calls, variant.label
            assert all(run.passed or not run.finished for run in runs), variant.label


GAME = """\
def alpha_beta(node, children, value):
    def search(here, is_max, alpha, beta):
        if not children(here):
            return log(here, value(here))
        best = {start} if is_max else 9999
        for child in children(here):
            score = search(child, {turn}, {bounds})
            best = max(best, score) if is_max else {lower}(best, score)
            alpha, beta = (max(alpha, best), beta) if is_max else (alpha, min(beta, best))
            if {cut}:
                break
        return log(here, best)
    return search(node, True, {alpha}, 99999)
LOG = []
log = lambda *entry: LOG.append(entry) or entry[1]
"""
CHOICES = {
    "start": ["-99999", "0"],
    "turn": ["not is_max", "is_max", "False"],
    "bounds": ["alpha, beta", "beta, alpha", "alpha, alpha"],
    "lower": ["min", "max"],
    "cut": ["alpha >= beta", "alpha < beta", "best >= alpha"],
    "alpha": ["-99999", "0"],
}


def minimax(tree, depth):
    if not isinstance(tree, list):
        return tree
    return (min if depth % 2 else max)(minimax(child, depth + 1) for child in tree)


def worth_of(node, evidence):
    tree, indices = evidence.case.args[0], node.split("/")[1:]
    for index in indices:
        tree = tree[int(index)]
    return minimax(tree, len(indices))


def test_a_call_is_called_wrong_or_right_only_if_it_was():
    rng, told = Random(21), 0
    for _ in range(30):
        faulty = rng.sample(sorted(CHOICES), rng.randint(1, 2))
        parts = {k: rng.choice(v[1:]) if k in faulty else v[0] for k, v in CHOICES.items()}
        evidence = evidence_on("alpha_beta", GAME.format(**parts))
        step, log = step_in(evidence), evidence.fn.__globals__["LOG"]
        log.clear()
        evidence.task.contract.invoke(evidence.fn, evidence.case.args)
        say = step.say if step else ""
        if bound := re.search(
            r"on '(.+?)', with `alpha = (.+?)` and `beta = (.+?)`.* the (.+?) that", say
        ):
            node, (alpha, beta, score) = bound[1], map(int, bound.groups()[1:])
            worth = worth_of(node, evidence)
            assert (node, score) in log and (worth < score <= alpha or beta <= score < worth), say
            told += 1
        for at, (score, node) in enumerate(re.findall(r"(-?\d+) on '([^']+)'", say)):
            assert (node, int(score)) in log, say
            assert (worth_of(node, evidence) == int(score)) == (at > 0), say
            told += at == 0
    assert told >= 24


SUMS = """\
def subset_sum(numbers, target):
    memo = {{}}
    def go(i, need):
        if need == 0:
            return []
        if i == len(numbers) or need < 0:
            return None
        key = {key}
        {recall}
        rest = go(i + 1, need - numbers[i])
        memo[key] = go(i + 1, need) if rest is None else [numbers[i], *rest]
        return memo[key]
    return {first}
"""
RECALLS = [
    "if key in memo: return memo[key]",
    "if memo.get(key, 0) != 0: return memo[key]",
    "try: return memo[key]\n        except KeyError: pass",
]


@pytest.mark.parametrize("recall", RECALLS)
@pytest.mark.parametrize("key", ["need", "i + need", "i"])
def test_the_two_states_do_share_the_key(key, recall):
    evidence = evidence_on("subset_sum", SUMS.format(key=key, recall=recall, first="go(0, target)"))
    say = step_in(evidence).say
    found, then, now = re.match(
        r"Line 9 found (.+) in `memo`.*for (.+), and.*for (.+?)\.", say
    ).groups()
    states = [{k: int(v) for k, v in re.findall(r"`(\w+) = (\d+)`", each)} for each in (then, now)]
    assert states[0] != states[1]
    for state in states:
        assert {"i", "need"} - state.keys() or repr(eval(key, {}, state)) == found


@pytest.mark.parametrize("recall", RECALLS)
def test_a_sound_memo_is_not_blamed_for_another_fault(recall):
    source = SUMS.format(key="(i, need)", recall=recall, first="go(len(numbers) > 4, target)")
    evidence = evidence_on("subset_sum", source)
    step = step_in(evidence)
    assert not step or "`memo`" not in step.say


def changes(amount, coins):
    if amount <= 0 or not coins:
        return int(amount == 0)
    return changes(amount - coins[0], coins) + changes(amount, coins[1:])


def fullest(room, weights):
    fits = [w + fullest(room - w, weights[i + 1 :]) for i, w in enumerate(weights) if w <= room]
    return max(fits, default=0)


def step_of_own(solver, source):
    """Return the step for a wrong answer to an instructor's exercise, which has no positions."""
    rng = Random(4)
    inputs = sorted((rng.randint(0, 9), rng.sample(range(1, 7), 3)) for _ in range(40))
    cases = [Case(args, expected=solver(*args)) for args in inputs]
    task = replace(task_named("can_win"), name="f", load_cases=lambda part: cases)
    return step_in(evidence_on("f", source, task=task))


def test_a_count_of_orders_is_shown_two_that_are_the_same_choices():
    source = """\
def f(amount, coins):
    if amount == 0:
        return 1
    return sum(f(amount - coin, coins) for coin in coins if coin <= amount)
"""
    say = step_of_own(changes, source).say
    one, other = re.match(r"Line 3 counted the choices (.+), and later (.+) as", say).groups()
    assert one != other
    assert sorted(one.split(", ")) == sorted(other.split(", "))


def test_only_a_way_that_was_never_tried_is_called_so():
    source = """\
def f(room, weights):
    if not weights:
        return 0
    best = 0
    if weights[0] <= room:
        best = weights[0] + f(room - weights[0], weights[1:])
    return {}
"""
    greedy = source.replace("best = weights", "return weights").format("f(room, weights[1:])")
    step = step_of_own(fullest, greedy)
    assert (step.place.line, "never tried" in step.say) == (5, True)
    step = step_of_own(fullest, source.format("[f(room, weights[1:]), best][best > 0]"))
    assert not step or "never tried" not in step.say


def test_code_that_reaches_outside_is_not_meddled_with():
    source = ANSWERS["are_valid compares-the-bottom"]
    assert step_in(evidence_on("are_valid", source))
    assert not step_in(evidence_on("are_valid", source.replace(":\n", ":\n    open\n", 1)))


def test_no_result_of_a_meddled_run_stays_in_a_cache():
    source = """\
from functools import cache
class Rules:
    @staticmethod
    @cache
    def allow(taken, size):
        return taken < size
def can_win(piles, moves):
    taken = [(i, m) for i, size in enumerate(piles) for m in moves if Rules.allow(m, size)]
    return any(not can_win([*piles[:i], piles[i] - m, *piles[i + 1 :]], moves) for i, m in taken)
"""
    evidence = evidence_on("can_win", source)
    assert "`taken < size` was false" in step_in(evidence).say
    assert not evidence.fn([1], [1])
