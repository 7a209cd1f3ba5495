"""Reads net.pcap as docs/reference/security.md describes it, knowing only the root key."""

import json
import struct
from pathlib import Path

import numpy as np
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from datagrams import HEADER, READ_REGISTER, WRITE_REGISTER
from pcap import appear, datagrams


def stage(words):
    low, high = words.view(np.uint32).reshape(-1, 2).T
    for _ in range(160):
        product = low * np.uint32(2654435761)
        low, high = high ^ (product << 16 | product >> 16), low
    return np.stack([low, high], axis=1).view(np.uint64).ravel()


# Node 2 has rank 5, and its one link end has port 2719 and the registers from 0x880.
written, wrap, challenge = {}, {}, {}
for sender, _, _, data in datagrams():
    if sender == 5 and data[:2] == b"OL":
        _, operation, _, _, sequence, _, address = HEADER.unpack_from(data)
        if operation & 0x7F == WRITE_REGISTER and address == 0x898:
            wrap[sequence] = data[12:16]
        elif operation & 0x7F == WRITE_REGISTER:
            written[address] = data[12:16]
        elif operation & 0x7F == READ_REGISTER and 0x8A0 <= address < 0x8B0:
            challenge[address] = data[12:16]
wrapped, challenge = (
    b"".join(words[at] for at in sorted(words)) for words in (wrap, challenge)
)
plan_id = int(json.loads(Path("out/plan.json").read_text())["plan_id"], 16)
bound = challenge + struct.pack("<HHI", 2719, 2, plan_id) + written[0x880] + bytes(4)
key = AESGCM(bytes(range(32))).decrypt(wrapped[:12], wrapped[12:], bound)

sent = [
    data for _, receiver, port, data in datagrams() if (receiver, port) == (5, 2719)
]
frames = {}
for frame in sent:
    assert frames.setdefault(frame[4:16], frame) == frame, "one nonce, two messages"
assert len(sent) > len(frames)
clear = b""
for nonce, frame in sorted(frames.items(), key=lambda item: item[0][::-1]):
    pieces = int.from_bytes(frame[2:4], "little")
    clear += AESGCM(key).decrypt(nonce, frame[16:], frame[:16])[: 8 * pieces]
open_words = stage(np.fromfile("x.bin", np.uint64))
secret_words = stage(open_words)
assert clear == secret_words.tobytes()

# The link that is not protected shows that the search would find a word.
assert appear(open_words[1:]).all()
assert not appear(secret_words[1:]).any()
assert not appear(np.frombuffer(key, np.uint64)).any()
print("all right")
