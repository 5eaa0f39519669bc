"""Play a lesson's recorded demonstration."""

from typing import TYPE_CHECKING

from backtrail.catalog import frozen
from backtrail.tracing.recording import Recording

if TYPE_CHECKING:
    from backtrail.views.player import Player


def demo(name: str) -> "Player":
    """The player for a recording, or for several with a way to choose between them."""
    from backtrail.views.player import Player

    data = frozen(name)
    if "steps" in data:
        return Player(Recording.from_json(data))
    return Player({label: Recording.from_json(one) for label, one in data.items()})
