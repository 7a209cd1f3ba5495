"""A piece of the kernel `scale` on the CPU, from the options of olympus-run."""

import sys
import time
from array import array
from pathlib import Path

given = dict(word.split("=", 1) for word in sys.argv[1:] if "=" in word)
x = array("I", Path(given["x"]).read_bytes())
time.sleep(float(given["pause"]))
Path(given["y"]).write_bytes(array("I", (word * int(given["gain"]) % 2**32 for word in x)).tobytes())
print("cpu")
