"""Prints C that compiles only if the package's structures and constants are the headers'."""

import ctypes
import enum
import re

from shell_host.runtime import abi


def claim(expression, value):
    print(f'_Static_assert({expression} == {value}, "{expression}");')


print('#include <stddef.h>\n#include "olympus.h"\n#include "olympus_variants.h"')
for name, declared in vars(abi).items():
    c_name = "olympus" + re.sub("[A-Z]", r"_\g<0>", name).lower()
    if isinstance(declared, enum.EnumMeta):
        claim(f"sizeof({c_name})", ctypes.sizeof(ctypes.c_int))
        for member in declared:
            claim(f"OLYMPUS_{member.name}", member.value)
    elif isinstance(declared, type) and issubclass(declared, ctypes.Structure):
        claim(f"sizeof({c_name})", ctypes.sizeof(declared))
        for field, _ in declared._fields_:
            place = getattr(declared, field)
            claim(f"offsetof({c_name}, {field})", place.offset)
            claim(f"sizeof((({c_name} *)0)->{field})", place.size)
