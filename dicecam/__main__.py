"""Runs the command line as `python -m dicecam`."""

import sys

from dicecam.cli import main

sys.exit(main())
