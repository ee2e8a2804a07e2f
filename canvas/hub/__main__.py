"""`python -m canvas.hub LISTENER LOCK`, as `protocol.starter` runs it."""

import gc
import sys

if __name__ == "__main__":
    gc.disable()  # Importing makes nothing to collect. `serve` turns it on again.
    from canvas.hub.serve import main

    main(int(sys.argv[1]), int(sys.argv[2]))
