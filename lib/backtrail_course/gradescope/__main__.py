"""What `run_autograder` starts, with the folder /autograder as its argument."""

import gc
import sys
from pathlib import Path

from backtrail_course.course.slow_imports import avoid_slow_imports

if __name__ == "__main__":
    # As in the `backtrail` command: these spare nbgrader's import two thirds of its time.
    avoid_slow_imports()
    gc.set_threshold(50_000)
    from backtrail_course.gradescope.autograder import write_results

    write_results(Path(sys.argv[1]))
    gc.freeze()
