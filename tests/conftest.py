import gc

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

pytest_plugins = ["browser", "courses", "exam_class"]

# What `-m "not slow"` leaves out, besides tests in a browser: files by folder, or None for all.
SLOW = {
    "authoring": "authors_errors declared_plainly own_assignment",
    "building": "exam_questions late_days markers proof release_files run_all",
    "chapters": "ch04_tutorial ch07_propagation ch08_general_solvers ch10_sat_and_local_search "
    "every_exercise",
    "diagnosis": "other_answers",
    "gradescope": None,
    "grading": "accidents cluster confinement damaged_course digests machine_faults newer_python "
    "own_cells partial_credit points_need_solving questions regrading through_nbgrader",
    "live": None,
    "marking": None,
    "publishing": "frozen_settings handout in_a_course plain site theme",
    "starting": "commands",
    "sync": "canvas_sync moodle sync",
    "term": "any_download deadlines exchange folder_names format_1 real_moodle teams versions "
    "whole_term",
}


@pytest.fixture(scope="module", autouse=True)
def short_garbage_collections():
    """Keep the collector off what earlier tests left: a pass over it can outlast a time limit."""
    gc.collect()
    gc.freeze()


def pytest_collection_modifyitems(items):
    for item in items:
        names = SLOW.get(item.path.parent.name, "")
        is_listed = names is None or item.path.stem.removeprefix("test_") in names.split()
        if is_listed or item.path.suffix == ".ipynb" or "chromium" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
    # Workers take whole files in this order, so a long one at the end would leave the others idle.
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: ("publishing" not in item.path.parts, item.path not in slow))
