"""`python -m zxbench`."""

import sys

from zxbench.cli import main

if __name__ == "__main__":
    sys.exit(main())
