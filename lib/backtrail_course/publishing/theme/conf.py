"""Sphinx's settings for the book."""

project = html_title = "Backtrail"
language = "en"
extensions = [
    "myst_nb",
    "backtrail_course.publishing.theme.mathml",
    "backtrail_course.publishing.theme.sections",
]
highlight_language = "none"
smartquotes = False  # the lessons read the same here as in a notebook
myst_enable_extensions = ["amsmath", "attrs_block", "attrs_inline", "colon_fence", "dollarmath"]
myst_dmath_allow_digits = False  # "$5 and $10" are prices
myst_dmath_double_inline = True
myst_heading_anchors = 3
exclude_patterns = ["downloads"]
suppress_warnings = ["myst.header"]  # a notebook may skip a level of heading

nb_execution_mode = "off"
nb_ipywidgets_js: dict[str, object] = {}  # these would come from another host

html_theme = "furo"
html_math_renderer = "mathml"
templates_path = ["templates"]
html_static_path = ["static"]
html_css_files = [
    "book.css",
    ("present.css", {"media": "screen"}),
    ("print.css", {"media": "print"}),
]
html_js_files = [
    (name, {"defer": "defer"})
    for name in (
        *("player.js", "hold-heading.js", "print.js", "access.js", "disk-downloads.js"),
        *("present-screens.js", "present.js"),
    )
]
html_favicon = html_logo = "static/backtrail.svg"
html_copy_source = html_show_copyright = html_use_index = False
pygments_style = "a11y-high-contrast-light"
pygments_dark_style = "github-dark"
html_theme_options = {
    "top_of_page_buttons": [],
    "navigation_with_keys": False,  # the arrow keys step the players
    # The player's own palette.
    "light_css_variables": {
        "color-brand-primary": "#2257c9",
        "color-brand-content": "#2257c9",
        "color-brand-visited": "#2257c9",
        "color-foreground-primary": "#1d2736",
        "color-foreground-muted": "#5c6879",
        "color-background-secondary": "#f4f6f9",
        "color-background-border": "#d5dbe4",
        "color-code-background": "#f4f6f9",
        "book-on-brand": "#ffffff",
        "book-right": "#14743f",
        "book-wrong": "#c2302a",
        "book-hint": "#8a5600",
    },
    "dark_css_variables": {
        "color-brand-primary": "#86b1ff",
        "color-brand-content": "#86b1ff",
        "color-brand-visited": "#86b1ff",
        "color-foreground-primary": "#e0e5ec",
        "color-foreground-muted": "#a0abbb",
        "color-background-primary": "#14171d",
        "color-background-secondary": "#1c212a",
        "color-background-border": "#3b4454",
        "color-code-background": "#1c212a",
        "book-on-brand": "#14171d",
        "book-right": "#6ad69b",
        "book-wrong": "#ff8f85",
        "book-hint": "#f2c063",
    },
}
