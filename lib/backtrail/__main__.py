import sys

from backtrail.checking.terminal import main

sys.exit(main())
