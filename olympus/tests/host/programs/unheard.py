"""A started call fails, and nothing waits for it."""

import numpy as np
import shell_host

x = np.zeros((1, 21), np.uint8)
try:
    with shell_host.Device() as device:
        device.start_increment(x=x, pause=1 << 30)
except shell_host.Error as error:
    print("closing says:", error.status.name, error)

left_open = shell_host.Device()
left_open.start_increment(x=x, pause=1 << 30)
