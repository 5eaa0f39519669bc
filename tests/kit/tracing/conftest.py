import sys
from pathlib import Path

# The solvers under test are plain modules beside the tests, so that other Pythons can run them.
sys.path.append(str(Path(__file__).parent))
