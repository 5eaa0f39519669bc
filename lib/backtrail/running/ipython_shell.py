"""Find the IPython shell that is running, without importing IPython."""

import sys
from typing import Any


def current_shell() -> Any:
    """Return the shell, or None outside IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def shell_of(variables: dict[str, Any]) -> Any:
    """Return the shell whose global variables these are, or None."""
    return variables.get("get_ipython", lambda: None)()


def cells_run(shell: Any) -> list[str]:
    """Return the source of each cell that it has run, in order."""
    return list(getattr(getattr(shell, "history_manager", None), "input_hist_raw", []))
