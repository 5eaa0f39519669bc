"""Record a search.

`tracer.capture` gives the facts of a run (`run.Run`); `narration.narrate` tells them as a
`recording.Recording`.
"""

from backtrail.tracing.tracer import count_nodes

__all__ = ["count_nodes"]
