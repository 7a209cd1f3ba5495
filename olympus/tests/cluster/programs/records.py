"""Stands between the driver and the simulated card, and reads and spoils the records that pass."""

import json
import os
import socket
import struct
import threading
from pathlib import Path

import guarded_host
import numpy as np
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from datagrams import Simulator

WRITE, READ, WRITE_REGISTER, READ_REGISTER = 3, 4, 5, 6
RECORD, JOBS = 4096 + 16, 1100
FLIP = json.loads(Path("out/plan.json").read_text())["kernels"][0]
OFFSETS = {argument["name"]: argument["offset"] for argument in FLIP["arguments"]}
KEYS = [OFFSETS[f"olympus_{name}_key"] for name in ("x_load", "y_load", "y_store")]

card, listener = Simulator(), socket.socket(socket.AF_UNIX)
registers, copies, spoil, dropped = {}, [], {}, set()


def receive(connection, count):
    return connection.recv(count, socket.MSG_WAITALL) if count else b""


def passing(operation, data):
    """Only the protected buffers are longer than a record."""
    if len(data) < RECORD:
        return data
    copies.append(data)
    return spoil.pop(operation, bytes)(data)


def relay():
    driver, _ = listener.accept()
    while header := receive(driver, 48):
        operation, _, _, _, place, amount = struct.unpack("<6Q", header)
        if operation == WRITE_REGISTER:
            registers[place] = struct.pack("<I", amount)
            header = (
                header[:32] + struct.pack("<2Q", 0x3C, 0)
                if place in dropped
                else header
            )
        data = passing(WRITE, receive(driver, amount)) if operation == WRITE else b""
        card.socket.sendall(header + data)
        reply = receive(card.socket, 16)
        driver.sendall(
            reply + passing(READ, receive(card.socket, struct.unpack("<2Q", reply)[1]))
        )


def register(offset):
    return int.from_bytes(card.ask(READ_REGISTER, offset), "little")


def key(offset):
    return b"".join(registers[offset + at] for at in range(0, 32, 4))


def opened(offset, sealed, hidden):
    text = b""
    for number, at in enumerate(range(0, len(sealed), RECORD)):
        record, nonce = sealed[at : at + RECORD], number.to_bytes(12, "little")
        plain = b"" if hidden else record[:-16]
        text += plain + AESGCM(key(offset)).decrypt(nonce, record[len(plain) :], plain)
    return text


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def run():
    copies.clear()
    y = before.copy()
    try:
        device.flip(x=x, y=y)
    except guarded_host.Error as error:
        assert (y == before).all(), "the host program got some of a run that failed"
        return f"{error.status.name}: {error}"
    assert (y == x[:, ::-1] + 1).all()
    return None


listener.bind("between")
listener.listen()
threading.Thread(target=relay, daemon=True).start()
os.environ["OLYMPUS_SIMULATOR"] = "between"
x, before = np.random.default_rng(1).integers(0, 1 << 16, (2, JOBS, 4), np.uint16)
device = guarded_host.Device()

assert run() is None
texts = [x.tobytes(), before.tobytes(), (x[:, ::-1] + 1).tobytes()]
for offset, sealed, text, hidden in zip(
    KEYS, copies, texts, [False, True, True], strict=True
):
    assert opened(offset, sealed, hidden) == text
    assert any(text[at : at + 8] in sealed for at in range(0, len(text), 8)) != hidden
earlier, used = {WRITE: copies[0], READ: copies[2]}, [key(offset) for offset in KEYS]
assert run() is None
assert len({*used, *map(key, KEYS)}) == 6, "a key was used twice"

# Each with the record that is then the first bad one.
for operation in (WRITE, READ):
    for first_bad, change in [
        (0, lambda data: flipped(data, 0)),
        (1, lambda data: flipped(data, 2 * RECORD - 1)),
        (0, lambda _, old=earlier[operation]: old),
        (1, lambda data: data[:RECORD] * 2 + data[2 * RECORD :]),
        (2, lambda data: data[:-32] + data[-16:] + bytes(16)),
    ]:
        spoil[operation], counts = change, (device.rejected_records(), register(0x980))
        message = run()
        assert message.startswith("REJECTED"), message
        assert device.rejected_records() == counts[0] + 1
        assert register(0x980) == counts[1] + (operation == WRITE)
        if operation == WRITE:
            assert register(0x818) <= first_bad * 4096 // 8, (
                "a job started on a bad record"
            )
        else:
            assert f"record {first_bad} of `y`" in message, message

# The keys of the last run are gone, and no register ever shows one.
dropped.add(KEYS[0])
assert "its keys were not written" in run()
dropped.clear()
card.socket.sendall(struct.pack("<6Q", WRITE_REGISTER, 0, 0, 0, KEYS[0], 0xFEEDC0DE))
receive(card.socket, 16)
assert 0xFEEDC0DE not in map(register, range(0, 4096, 4))
assert run() is None

resident = device.upload("flip", "x", x)
for _ in range(2):
    assert (device.flip(x=resident, y=before.copy()).y == x[:, ::-1] + 1).all()
secret = device.upload("flip", "y", before)
assert (device.start_flip(x=resident, y=secret).wait().y == x[:, ::-1] + 1).all()
for given in ({"x": secret, "y": before}, {"x": x, "y": resident}):
    try:
        device.run("flip", given)
        raise AssertionError("a secret may reach a buffer in the clear")
    except ValueError as error:
        assert "would lose its protection" in str(error), error
with device.stream("sift", batch=700) as stream:
    stream.push("x", x.ravel())
    stream.end()
    assert (np.concatenate(list(stream.results("odds"))) == x[x % 2 == 1]).all()
device.close()
print("all right")
