"""Each kernel's Python call beside its reference, on inputs ten times the built size.

usage: calls.py OLYMPUS [CASE...]. Most systems are those of the kernels' own scripts, and so are
compiled once for both.
"""

import os
import subprocess
import sys
import tempfile

import numpy as np
from harness import SMALLEST, assert_within, random, write_system
from kalman import GAPS, with_gaps

CASES = {}


def on(ip, parameters, per_job=()):
    return lambda case: CASES.setdefault(case.__name__, (case, ip, parameters, per_job))


def noise(*shape):
    return random.standard_normal(shape).astype(np.float32)


def refuses(words, call, *arguments, **keywords):
    try:
        call(*arguments, **keywords)
    except (ValueError, TypeError) as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"nothing was refused with: {words}")


def assert_like(found, expected, bound, what):
    assert found.dtype == expected.dtype, f"{what}: {found.dtype} is not {expected.dtype}"
    assert_within(found, expected, bound, what)


@on("savgol", {"length": 44, "window": 11, "order": 3, "derivative": 0}, ["n"])
def savgol(host):
    from scipy.signal import savgol_filter

    for count in (11, 44, 45, 443):
        x = noise(count, 2) * np.float32([1, 1e20])
        weights = np.abs(savgol_filter(np.eye(count), 11, 3, axis=0))
        exact = savgol_filter(x.astype(float), 11, 3, axis=0)
        found = host.savgol_filter(x, 11, 3, axis=0)
        assert found.dtype == np.float32
        assert_within(found, exact, 43 * 2.0**-28 * weights @ np.abs(x), f"{count} samples")
    for mode in ("mirror", "nearest", "wrap", "constant"):
        for x in (list(range(4)), noise(100).astype(float)):
            both = (call(x, 11, 3, mode=mode, cval=2) for call in (host.savgol_filter, savgol_filter))
            assert_like(*both, 1e-5, mode)
    refuses("window: 7", host.savgol_filter, noise(50), 7, 3)
    refuses("float32", host.savgol_filter, np.full(50, 1e300), 11, 3)


@on("fir", {"length": 20, "taps": 13, "lanes": 3}, "nm")
def fir(host):
    from scipy.signal import convolve, lfilter

    for count, taps in [(1, 13), (20, 5), (203, 1), (203, 13), (50, 30)]:
        x, h = (noise(3, count) + 1j * noise(3, count)), (noise(taps) + 1j * noise(taps))
        found = host.lfilter(h, np.float32(1), x)
        assert found.dtype == np.complex64
        error = found - lfilter(h.astype(complex), 1, x.astype(complex))
        bound = (16 + 3 * 13 + 16 * (taps > 13)) * 2.0**-28 * lfilter(np.abs(h), 1, np.abs(x))
        assert_within(np.maximum(abs(error.real), abs(error.imag)), 0 * bound, bound, f"{count} by {taps}")
    x, h, zi = noise(45, 2), noise(6), noise(5, 2)
    for found, expected in zip(host.lfilter(h, [2], x, 0, zi), lfilter(h, [2], x, 0, zi), strict=True):
        assert_like(found, expected, 1e-5, "with a state")
    bank = noise(2, 6)
    assert_within(host.lfilter(bank, 1, x[:, 0])[1], lfilter(bank[1], 1, x[:, 0]), 1e-5, "a bank")
    for mode in ("full", "same", "valid"):
        for pair in [(x[:, 0], h), (h, x[:, 0])]:
            assert_like(host.convolve(*pair, mode), convolve(*pair, mode), 1e-5, mode)
    refuses("FIR", host.lfilter, h, [1, 0.5], x)


@on("wavelet", {"length": 40, "levels": 2, "wavelet": "db3"})
def wavelet(host):
    import pywt

    absolute = pywt.Wavelet(filter_bank=np.abs(pywt.Wavelet("db3").filter_bank))
    for count, level in [(23, 2), (41, 2), (400, 2), (403, 4), (401, 3), (402, None)]:
        x = noise(2, count)
        found, expected = host.wavedec(x, "db3", level=level), pywt.wavedec(x.astype(float), "db3", level=level)
        sizes = pywt.wavedec(np.abs(x).astype(float), absolute, level=len(expected) - 1)
        depths = [len(expected) - 1, *range(len(expected) - 1, 0, -1)]
        for band, exact, size, depth in zip(found, expected, sizes, depths, strict=True):
            assert band.dtype == np.float32
            assert_within(band, exact, depth * 38 * 2.0**-28 * size, f"{count} samples, level {depth}")
    refuses("levels: 1", host.wavedec, noise(50), "db3", level=1)
    refuses("wavelet: haar", host.wavedec, noise(50), "haar")


@on("aes-gcm", {"length": 80, "associated": 32}, "nm")
def aes_gcm(host):
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    key = random.bytes(32)
    ours, theirs = host.AESGCM(key), AESGCM(key)
    for sizes in [(12, 0, 0), (12, 80, 32), (12, 81, 0), (12, 803, 325), (12, 0, 33), (8, 5, 1), (60, 160, 0)]:
        nonce, text, associated = map(random.bytes, sizes)
        sealed = theirs.encrypt(nonce, text, associated)
        assert ours.encrypt(nonce, text, associated or None) == sealed, sizes
        assert ours.decrypt(nonce, sealed, associated) == text, sizes
        forged = bytes([sealed[0] ^ 1]) + sealed[1:]
        for message in [(forged, associated), (sealed, associated + b"\0"), (sealed[:-1], associated)]:
            try:
                ours.decrypt(nonce, *message)
            except InvalidTag:
                continue
            raise AssertionError(f"a forgery passed: {sizes}")
    refuses("256", host.AESGCM, bytes(16))


@on("dtw", {"length": 21, "lanes": 4, "metric": "squared"}, "nm")
def dtw(host):
    from dtaidistance.dtw import distance, distance_matrix

    query, batch = noise(9), noise(4, 21)
    expected = np.array([distance(query.astype(float), row.astype(float)) for row in batch])
    assert_within(host.distance(query, batch), expected, 2.0**-19 * 6 * expected, "a query")
    assert isinstance(host.distance([1, 2, 3], [2, 4]), float)
    series = [noise(count).astype(float) for count in (3, 21, 10)]
    assert_within(host.distance_matrix(series), distance_matrix(series), 1e-4, "a matrix")
    refuses("length: 22", host.distance, noise(22), query)


def filters(host, z):
    x0, p0 = noise(z.shape[1]), np.resize(np.float32([1, 0, 1e6]), z.shape[1])
    for q, r in [(1e-5, 1e-2), (0.5, 0)]:
        expected, bound, _ = with_gaps(z, q, r, x0, p0)
        cuts = 2.0**-21 * np.maximum(np.nanmax(np.abs(z), axis=0), np.abs(x0)) * 11
        assert_within(host.kalman_filter(z, q, r, x0, p0), expected, bound + cuts, f"q={q} r={r}")
    assert np.array_equal(host.kalman_filter(z[:70].T, axis=1)[1], host.kalman_filter(z[:70, 1]))


@on("kalman", {"steps": 16, "series": 10, "lanes": 2, "chain": "true"})
def kalman(host):
    filters(host, 5 + noise(163, 13))
    refuses("gaps: true", host.kalman_filter, [1, np.nan])


@on("kalman", GAPS, "nqr")
def kalman_with_gaps(host):
    z = 5 + noise(603, 13)
    z[random.random(z.shape) < 0.2] = np.nan
    filters(host, z)
    assert np.array_equal(host.kalman_filter(np.ma.masked_invalid(z[:9])), host.kalman_filter(z[:9]))


@on("kmeans", {"points": 40, "features": 3, "centres": 11, "lanes": 4}, "nk")
def kmeans(host):
    from sklearn.metrics import pairwise_distances_argmin

    x, centres = random.integers(0, 100, (403, 2)), 100 * random.random((4, 2))
    moved, labels, inertia = host.kmeans_step(x, centres)
    assert np.array_equal(labels, pairwise_distances_argmin(x, centres))
    assert np.array_equal(host.pairwise_distances_argmin(x[:5], centres), labels[:5])
    assert_within(moved, np.array([x[labels == at].mean(axis=0) for at in range(4)]), 1e-4, "centres")
    assert abs(inertia / ((x - centres[labels]) ** 2).sum() - 1) < 1e-5


def coded(mix, data, polynomial=0x11D):
    """The product over GF(2^8), bit by bit; importing galois takes longer than this whole script."""
    result, data = np.zeros((len(mix), data.shape[1]), int), data.astype(int)
    for bit in range(8):
        result ^= np.bitwise_xor.reduce((mix >> bit & 1)[:, :, None] * data, axis=1)
        data = data << 1 ^ (data >> 7) * polynomial
    return result


@on("rlnc-encode", {"length": 12, "symbols": 3, "packets": 5, "lanes": 4, "polynomial": "0x11b"}, "nkm")
def rlnc_encode(host):
    mix, data = random.integers(0, 256, (7, 4)), random.integers(0, 256, (2, 4, 123))
    assert np.array_equal(host.rlnc_encode(mix, data, polynomial=0x11B), [coded(mix, own, 0x11B) for own in data])
    refuses("polynomial: 0x11d", host.rlnc_encode, mix, data)
    refuses("fit uint8", host.rlnc_encode, mix + 256, data)


@on("rlnc-decode", {"length": 8, "symbols": 4, "packets": 6, "lanes": 4}, "nkm")
def rlnc_decode(host):
    mix, data = random.integers(0, 256, (5, 3)), random.integers(0, 256, (3, 83))
    assert np.array_equal(host.rlnc_decode(mix, coded(mix, data)), data)
    refuses("rank 1", host.rlnc_decode, np.ones((3, 3), int), data)


def main():
    if "OLYMPUS_SIMULATOR" in os.environ:
        import test_host

        return CASES[sys.argv[1]][0](test_host)
    for name in sys.argv[2:] or CASES:
        with tempfile.TemporaryDirectory() as folder:
            write_system(folder, *CASES[name][1:], **SMALLEST)
            command = [os.path.abspath(sys.argv[1]), "sim", "system.yaml", "--board=u50", "--units=all", "--run", "--"]
            subprocess.run([*command, sys.executable, "-B", os.path.abspath(__file__), name], cwd=folder, check=True)


main()
