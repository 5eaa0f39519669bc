"""JupyterLab's defaults for students: cells number their lines, since reports name them."""

import os
from pathlib import Path

_CONFIG = Path(__file__).with_name("lab_config")
LAB_DEFAULTS = _CONFIG / "labconfig" / "default_setting_overrides.json"


def use_lab_defaults() -> None:
    """Apply them to a JupyterLab that this process starts. The user's own settings still win."""
    folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(_CONFIG)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
