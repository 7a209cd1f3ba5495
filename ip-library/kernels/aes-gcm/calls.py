"""The `AESGCM` of the package cryptography on the kernel `aes-gcm`."""

import importlib
import importlib.util
import os
from hmac import compare_digest

import numpy as np

from ..runtime.built import Built, find, windows

Bytes = bytes | bytearray | memoryview

# A program that has the package goes on catching its exception.
InvalidTag: type[Exception] = (
    importlib.import_module("cryptography.exceptions").InvalidTag
    if importlib.util.find_spec("cryptography")
    else type("InvalidTag", (Exception,), {})
)

_ENCRYPT, _DECRYPT, _PIECE = range(3)
_MOST_BYTES = 2**31 - 1
_ONE = 1 << 127


class AESGCM:
    """As `cryptography.hazmat.primitives.ciphers.aead.AESGCM`, for keys of 256 bits."""

    def __init__(self, key: Bytes) -> None:
        self._key = np.frombuffer(_bytes(key), np.uint8)
        if len(self._key) != 32:
            raise ValueError("the kernel takes only keys of 256 bits")

    @classmethod
    def generate_key(cls, bit_length: int) -> bytes:
        if bit_length != 256:
            raise ValueError("the kernel takes only keys of 256 bits")
        return os.urandom(32)

    def encrypt(self, nonce: Bytes, data: Bytes, associated_data: Bytes | None) -> bytes:
        """The cipher text, and then the tag."""
        nonce, text, associated = _checked(nonce, data, associated_data)
        kernel = find("aes-gcm")
        if _is_one_job(kernel, nonce, text, associated):
            return b"".join(self._one_job(kernel, nonce, text, associated, bytes(16), _ENCRYPT)[:2])
        return b"".join(_LongMessage(kernel, self._key, nonce).encrypted(text, associated))

    def decrypt(self, nonce: Bytes, data: Bytes, associated_data: Bytes | None) -> bytes:
        """The plain text. It raises `InvalidTag`, and gives nothing, unless the message is authentic."""
        nonce, sealed, associated = _checked(nonce, data, associated_data)
        if len(sealed) < 16:
            raise InvalidTag
        kernel, text, tag = find("aes-gcm"), sealed[:-16], sealed[-16:]
        if _is_one_job(kernel, nonce, text, associated):
            plain, _, is_authentic = self._one_job(kernel, nonce, text, associated, tag, _DECRYPT)
        else:
            # A piece is hashed as it comes out, so the right tag is that of encrypting the text again.
            message = _LongMessage(kernel, self._key, nonce)
            plain = message.crypted(text)
            again, expected = message.encrypted(plain, associated)
            is_authentic = compare_digest(expected, tag) & compare_digest(again, text)
        if not is_authentic:
            raise InvalidTag
        return plain

    def _one_job(
        self, kernel: Built, nonce: bytes, text: bytes, associated: bytes, tag: bytes, mode: int
    ) -> tuple[bytes, bytes, bool]:
        given = {"nonce": nonce, "text": text, "associated": associated, "tag": tag}
        arrays = {name: np.frombuffer(value, np.uint8) for name, value in given.items()}
        out = kernel.run(1, key=self._key, n=len(text), m=len(associated), decrypt=mode, **arrays)
        return out["result"][0, : len(text)].tobytes(), out["tag"].tobytes(), bool(out["authentic"].item())


class _LongMessage:
    """A message in pieces, each a job with its own counter. Their tags give the whole one.

    A piece's tag is mask + (hash + lengths) * H in GF(2^128), where the hash of two runs of blocks is
    that of the first, times H for each block of the second, plus that of the second.
    """

    def __init__(self, kernel: Built, key: np.ndarray[tuple[int], np.dtype[np.uint8]], nonce: bytes) -> None:
        self._kernel, self._key, self._prefix = kernel, key, bytes(12)
        self._hash_key, self._piece_mask = self._block(0), self._block(1)
        if len(nonce) == 12:
            first = nonce + (1).to_bytes(4, "big")
        else:
            hashed = self._pieces(0, "associated", nonce)[1] ^ self._lengths(0, len(nonce))
            first = hashed.to_bytes(16, "big")
        self._prefix, self._counter = first[:12], int.from_bytes(first[12:], "big")
        self._piece_mask, self._mask = self._block(1), self._block(self._counter)

    def crypted(self, text: bytes) -> bytes:
        return self._jobs("text", text, self._counter + 1)[0]

    def encrypted(self, text: bytes, associated: bytes) -> tuple[bytes, bytes]:
        hashed = self._pieces(0, "associated", associated)[1]
        result, hashed = self._pieces(hashed, "text", text, self._counter + 1)
        return result, (hashed ^ self._lengths(len(associated), len(text)) ^ self._mask).to_bytes(16, "big")

    def _block(self, counter: int) -> int:
        return int.from_bytes(self._jobs("text", bytes(16), counter)[0], "big")

    def _lengths(self, associated: int, text: int) -> int:
        return _times(8 * associated << 64 | 8 * text, self._hash_key)

    def _pieces(self, hashed: int, part: str, data: bytes, counter: int = 0) -> tuple[bytes, int]:
        """The result for `data`, and `hashed` with `data` added. Hashes here are already times H."""
        result, tags = self._jobs(part, data, counter)
        terms = {
            size: (_power(self._hash_key, -(-size // 16)), self._lengths(*((0, size) if part == "text" else (size, 0))))
            for size in {size for size, _ in tags}
        }
        for size, tag in tags:
            hashed = _times(hashed, terms[size][0]) ^ tag ^ self._piece_mask ^ terms[size][1]
        return result, hashed

    def _jobs(self, part: str, data: bytes, counter: int) -> tuple[bytes, list[tuple[int, int]]]:
        """The results end to end, and the size and the tag of each piece."""
        room = self._kernel["length" if part == "text" else "associated"]
        starts = range(0, len(data), room)
        sizes = [min(room, len(data) - start) for start in starts]
        counters = np.array([(counter + start // 16) % 2**32 for start in starts], "<u4")
        pieces, nothing = windows(np.frombuffer(data, np.uint8)[None], starts, room)[0], np.zeros(0, np.uint8)
        is_text = part == "text"
        out = self._kernel.run(
            len(starts),
            key=self._key,
            nonce=np.frombuffer(self._prefix, np.uint8),
            tag=counters.view(np.uint8).reshape(-1, 4),
            text=pieces if is_text else nothing,
            associated=nothing if is_text else pieces,
            n=sizes if is_text else 0,
            m=0 if is_text else sizes,
            decrypt=_PIECE,
        )
        tags = (int.from_bytes(tag.tobytes(), "big") for tag in out["tag"])
        return out["result"].tobytes()[: len(data)], list(zip(sizes, tags, strict=True))


def _times(a: int, b: int) -> int:
    """In GCM's field, whose lowest power is the highest bit. No branch depends on a value."""
    product = 0
    for place in range(127, -1, -1):
        product ^= b & -(a >> place & 1)
        b = b >> 1 ^ 0xE1 << 120 & -(b & 1)
    return product


def _power(base: int, exponent: int) -> int:
    result = _ONE
    for bit in f"{exponent:b}":
        result = _times(_times(result, result), base if bit == "1" else _ONE)
    return result


def _bytes(value: Bytes) -> bytes:
    return bytes(memoryview(value))


def _checked(nonce: Bytes, data: Bytes, associated: Bytes | None) -> tuple[bytes, bytes, bytes]:
    given = _bytes(nonce), _bytes(data), b"" if associated is None else _bytes(associated)
    if not 8 <= len(given[0]) <= 128:
        raise ValueError("Nonce must be between 8 and 128 bytes")
    if max(len(given[1]) - 16, len(given[2])) > _MOST_BYTES:
        raise OverflowError("Data or associated data too long. Max 2**31 - 1 bytes")
    return given


def _is_one_job(kernel: Built, nonce: bytes, text: bytes, associated: bytes) -> bool:
    return len(nonce) == 12 and len(text) <= kernel["length"] and len(associated) <= kernel["associated"]
