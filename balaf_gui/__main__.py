"""`python -m balaf_gui` is `balaf`."""

import sys

from balaf_gui.cli import main

if __name__ == "__main__":
    sys.exit(main())
