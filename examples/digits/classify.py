"""Reads new digits on the device."""

from digits_host import Device  # type: ignore[import-not-found]
from drawing import draw

images, digits = draw(50, seed=3)
with Device() as device:
    read = device.digits(image=images).digit
print(f"{(read == digits).sum()} of {len(digits)} digits are right")
