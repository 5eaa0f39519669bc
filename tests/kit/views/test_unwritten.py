"""Whatever meets a starter names it, and not the finished function that called it."""

import pytest

from backtrail import explore, plot_profile, plot_profiles, trace, watch
from backtrail.running.unwritten import unwritten
from backtrail.views.cell_output import collected


def blank(n):
    raise NotImplementedError()


def finished(n):
    return blank(n)


@pytest.mark.parametrize(
    "show",
    [
        lambda: explore(finished, n=[1, 2]),
        lambda: watch(finished, 1),
        lambda: plot_profile(finished, 1),
        lambda: plot_profiles({"mine": trace(finished, 1)}),
        lambda: plot_profiles({"mine": trace(finished, 1), "given": [1, 2]}),
    ],
)
def test_the_blank_is_named(show):
    with collected() as shown:
        show()
    assert repr(shown[-1]).startswith("blank is not written yet. Write it, then run this cell")


def test_a_blank_that_is_no_plain_function_is_placed():
    def said(source):
        with pytest.raises(NotImplementedError) as raised:
            exec(source, {})
        return unwritten(raised.value)

    method = "class Trie:\n def add(self): raise NotImplementedError\nTrie().add()"
    assert said(method).startswith("Trie.add is not written yet.")
    inner = "def solve():\n def extend(): raise NotImplementedError\n extend()\nsolve()"
    assert said(inner).startswith("extend, inside solve, is not written yet.")
    assert said("raise NotImplementedError").startswith("Replace the line")
