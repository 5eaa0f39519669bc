"""The one trace format: demonstrations, a student's own run and the plots all use it."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Kind = Literal[
    "start",
    "try",
    "conflict",
    "place",
    "deduce",
    "undo",
    "save",
    "back",
    "recall",
    "skip",
    "step",
    "end",
]


class SourceLine(str):
    """A line of code that knows its `number` in its cell or file, which is what reports give."""

    number: int

    @classmethod
    def at(cls, number: int | None, text: str) -> str:
        if number is None:
            return text
        line = cls(text)
        line.number = number
        return line


@dataclass
class Node:
    """One partial answer in the search tree. The root has no parent."""

    parent: int | None
    depth: int
    label: str = ""


@dataclass
class Step:
    """One moment of a search. `marks`, `notes` and `variables` hold changes; None erases."""

    kind: Kind
    say: str
    node: int = 0
    line: int | None = None  # an index into Recording.code
    marks: dict[str, str | None] = field(default_factory=dict)
    notes: dict[str, list[str] | None] = field(default_factory=dict)  # pencil marks, domains
    variables: dict[str, str | None] = field(default_factory=dict)
    in_other_call: Literal[True] | None = None  # so `variables` replace another call's
    at: list[str] = field(default_factory=list)  # the spots being tried
    trying: dict[str, str] = field(default_factory=dict)  # shown for this step only
    against: list[str] = field(default_factory=list)  # the spots that cause a conflict
    candidates: list[str] = field(default_factory=list)
    in_use: list[str] = field(default_factory=list)
    saved: str | None = None
    worth: str | None = None  # written beside the node from now on, as a minimax value is
    same_as: int | None = None  # an earlier node with this node's state: the two are joined
    skipped: list[int] = field(default_factory=list)  # nodes that are drawn, and never visited
    missed: list[str] = field(default_factory=list)  # a branch that `node` should have, as labels

    @property
    def last_node(self) -> int:
        """Return the highest index of a node that this step shows."""
        return max([self.node, *self.skipped])


@dataclass
class Recording:
    """A search, step by step. A run without recursion has steps but no nodes."""

    title: str
    scene: dict[str, Any] | None = None  # None: show the variables alone
    code: list[str] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    note: str = ""  # why the recording stops early, if it does
    counts: list[int] = field(default_factory=list)  # the whole profile, if `nodes` is cut short

    def __repr__(self) -> str:
        tree = f", {sum(self.profile):,} nodes" if self.nodes else ""
        depths = ", ".join([*map(str, self.profile[:20]), *["…"] * (len(self.profile) > 20)])
        lines = [f"Recording of {self.title}: {len(self.steps):,} steps{tree}."]
        lines += [depths and f"Nodes at each depth: {depths}.", self.note]
        return "\n".join(filter(None, lines))

    @property
    def profile(self) -> list[int]:
        """The number of nodes visited at each depth."""
        skipped = {index for step in self.steps for index in step.skipped}
        counts = Counter(node.depth for i, node in enumerate(self.nodes) if i not in skipped)
        return list(self.counts) or [counts[depth] for depth in range(len(counts))]

    def to_json(self) -> dict[str, Any]:
        """JSON data, without the fields of a step that are empty."""
        data = asdict(self)
        numbers = [line.number if isinstance(line, SourceLine) else None for line in self.code]
        if any(numbers):
            data["line_numbers"] = numbers
        data["steps"] = [
            {name: value for name, value in step.items() if value not in (None, [], {})}
            for step in data["steps"]
        ]
        return data

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Recording":
        nodes = [Node(**node) for node in data["nodes"]]
        steps = [Step(**step) for step in data["steps"]]
        fields = {**data, "nodes": nodes, "steps": steps}
        if numbers := fields.pop("line_numbers", None):
            fields["code"] = list(map(SourceLine.at, numbers, data["code"]))
        return cls(**fields)
