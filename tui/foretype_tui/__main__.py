import sys

from foretype_tui.cli import main

sys.exit(main())
