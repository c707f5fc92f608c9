"""The command `racksim`."""

import os
import sys

from racksim.program import PROGRAM


def main() -> None:
    os.execv(PROGRAM, ["racksim", *sys.argv[1:]])


if __name__ == "__main__":
    main()
