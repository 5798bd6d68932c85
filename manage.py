#!/usr/bin/env python3
"""The command line. Installed, it is called `chartlight`."""

from annotator.cli import main

if __name__ == "__main__":
    main()
