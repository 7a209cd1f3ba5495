"""Prints the error with which the hardware ends a batch."""

import made_host
import numpy as np

x = np.random.default_rng(1).integers(0, 1 << 16, (20, 4), np.uint16)
with made_host.Device() as device:
    try:
        device.net(x=x)
    except made_host.Error as error:
        print(error)
