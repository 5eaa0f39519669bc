"""Show a lesson's illustration. The build painted it, so this needs no drawing library."""

from base64 import b64decode

from backtrail.catalog import frozen
from backtrail.views.cell_output import Shown, present
from backtrail.views.chart_picture import Picture


class Illustration(Picture):
    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:  # type: ignore[override]
        """Return the forms without Jupyter's metadata, as a page with no Jupyter expects them."""
        return super()._repr_mimebundle_()[0]


def picture(name: str) -> Shown:
    """Show the current chapter's picture of this name."""
    stored = frozen(name)
    return present(Illustration(b64decode(stored["png"]), stored["alt"]))
