import sys

from vcexplore.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
