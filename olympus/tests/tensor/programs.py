"""Writes tensor programs, with data and with the results that NumPy gives.

programs.py FOLDER random FIRST END    one for each seed
programs.py FOLDER public SOURCES      those of CFDlang's own tests that lie in SOURCES
"""

import json
import operator
import random
import sys
from pathlib import Path

import numpy as np

JOBS = 6
LETTERS = "abcdefghijklmnopqrstuvwxyz"
TYPES = [
    "float64",
    "float32",
    "float64",
    "ap_fixed<32,12>",
    "float64",
    "float32",
    "ap_fixed<18,9>",
]
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def representable(values, kind):
    if kind == "float32":
        return values.astype(np.float32).astype(np.float64)
    return values if kind == "float64" else np.round(values * 512) / 512


class Program:
    """Every value has the jobs as its first axis, which einsum calls Z."""

    def __init__(self, seed):
        self.rng, self.noise = random.Random(seed), np.random.default_rng(seed)
        self.kind = self.rng.choice(TYPES)
        self.sizes = [self.rng.choice([1, 2, 3, 4, 5, 6]), self.rng.choice([2, 3, 4])]
        self.inputs, self.values, self.constants, self.outputs = {}, {}, [], []
        self.lines = []

    def shape(self, least=0, most=3):
        return tuple(
            self.rng.choice(self.sizes) for _ in range(self.rng.randint(least, most))
        )

    def new_input(self, shape, least=-1.0):
        name = f"x{len(self.inputs)}"
        is_constant = self.rng.random() < 0.25
        data = self.noise.uniform(least, 1, (1 if is_constant else JOBS, *shape))
        self.constants += [name] * is_constant
        self.inputs[name] = representable(data, self.kind)
        self.values[name] = np.broadcast_to(self.inputs[name], (JOBS, *shape))
        return name

    def variable(self, shape):
        known = [
            name for name, value in self.values.items() if value.shape[1:] == shape
        ]
        is_new = not known or self.rng.random() < 0.3
        return self.new_input(shape) if is_new else self.rng.choice(known[-3:])

    def assign(self, value):
        """The name for a statement's result: a new one, or an input that it replaces."""
        old = [name for name in self.inputs if self.values[name].shape == value.shape]
        old = [name for name in old if name not in self.constants]
        name = (
            self.rng.choice(old)
            if old and self.rng.random() < 0.15
            else f"y{len(self.lines)}"
        )
        self.values[name] = value
        if name not in self.outputs and (
            name in self.inputs or self.rng.random() < 0.3
        ):
            self.outputs.append(name)
        return name

    def write(self):
        for _ in range(self.rng.randint(1, 3)):
            last = self.statement()
        self.outputs += [last] * (last not in self.outputs)
        return "\n".join([*map(self.declaration, self.values), *self.lines, ""])


def widened(scalar, shape):
    return scalar.reshape(JOBS, *[1] * len(shape))


class Cfdlang(Program):
    file = "program.cfd"

    def declaration(self, name):
        marks = "input " * (name in self.inputs) + "output " * (name in self.outputs)
        return (
            f"var {marks}{name} : [{' '.join(map(str, self.values[name].shape[1:]))}]"
        )

    def statement(self):
        text, value = self.expression(self.shape(), self.rng.randint(1, 3))
        name = self.assign(value)
        self.lines.append(f"{name} = {text}")
        return name

    def expression(self, shape, depth):
        if depth == 0:
            name = self.variable(shape)
            return name, self.values[name]
        forms = [self.by_element, self.by_element, self.scaled, self.quotient]
        forms += [self.contraction] * 3 + [self.inner] * (len(shape) < 4)
        forms += [self.outer, self.transposition] * (len(shape) > 1)
        forms += [self.stack] * (len(shape) > 0 and shape[0] < 4)
        text, value = self.rng.choice(forms)(shape, depth)
        return f"({text})", value

    def operand(self, shape, depth):
        return self.expression(
            tuple(shape), self.rng.randrange(depth) if len(shape) < 4 else 0
        )

    def by_element(self, shape, depth):
        (a, x), (b, y) = self.operand(shape, depth), self.operand(shape, depth)
        symbol = self.rng.choice("+-*")
        return f"{a} {symbol} {b}", OPERATORS[symbol](x, y)

    def scaled(self, shape, depth):
        (a, x), (b, y) = self.operand((), depth), self.operand(shape, depth)
        whole = self.rng.randint(0, 3)
        return self.rng.choice(
            [(f"{a} * {b}", widened(x, shape) * y), (f"{whole} * {b}", whole * y)]
        )

    def quotient(self, shape, depth):
        (a, x), whole = self.operand(shape, depth), self.rng.randint(1, 5)
        if self.rng.random() < 0.3:
            return f"{a} / {whole}", x / whole
        name = self.new_input(self.rng.choice([shape, ()]), least=0.5)
        y = self.values[name]
        return f"{a} / {name}", x / (y if y.ndim > 1 else widened(y, shape))

    def outer(self, shape, depth):
        cut = self.rng.randint(1, len(shape) - 1)
        (a, x), (b, y) = (
            self.operand(shape[:cut], depth),
            self.operand(shape[cut:], depth),
        )
        left, right = LETTERS[:cut], LETTERS[cut : len(shape)]
        return f"{a} # {b}", np.einsum(f"Z{left},Z{right}->Z{left}{right}", x, y)

    def inner(self, shape, depth):
        cut, size = self.rng.randint(0, len(shape)), self.rng.choice(self.sizes)
        a, x = self.operand((*shape[:cut], size), depth)
        b, y = self.operand((size, *shape[cut:]), depth)
        left, right = LETTERS[:cut], LETTERS[cut : len(shape)]
        return f"{a} . {b}", np.einsum(f"Z{left}z,Zz{right}->Z{left}{right}", x, y)

    def transposition(self, shape, depth):
        pairs = [
            self.rng.sample(range(len(shape)), 2) for _ in range(self.rng.randint(1, 2))
        ]
        before = list(shape)
        for one, other in reversed(pairs):
            before[one], before[other] = before[other], before[one]
        a, x = self.operand(before, depth)
        for one, other in pairs:
            x = np.swapaxes(x, one + 1, other + 1)
        return f"{a} ^ {listed(pairs)}", x

    def stack(self, shape, depth):
        rows = [self.operand(shape[1:], depth) for _ in range(shape[0])]
        return f"[{' '.join(a for a, _ in rows)}]", np.stack(
            [x for _, x in rows], axis=1
        )

    def contraction(self, shape, depth):
        kept, summed = LETTERS[: len(shape)], "xyz"[: self.rng.randint(1, 3)]
        size = dict(
            zip(
                kept + summed, shape + self.shape(len(summed), len(summed)), strict=True
            )
        )
        axes = list(kept)
        for letter in summed:
            for _ in range(self.rng.choice([2, 2, 2, 3])):
                axes.insert(self.rng.randint(0, len(axes)), letter)
        rest, terms = "".join(axes), []
        while rest:
            count = self.rng.randint(1, 3)
            terms.append(rest[:count])
            rest = rest[count:]
        factors = [
            self.operand([size[own] for own in term], min(depth, 2)) for term in terms
        ]
        groups = [
            [at for at, own in enumerate(axes) if own == letter] for letter in summed
        ]
        formula = ",".join("Z" + term for term in terms) + "->Z" + kept
        text = f"{' # '.join(a for a, _ in factors)} . {listed(groups)}"
        return text, np.einsum(formula, *(x for _, x in factors))


def listed(groups):
    return (
        "[" + " ".join("[" + " ".join(map(str, group)) + "]" for group in groups) + "]"
    )


class Indices(Program):
    """An expression's value has an axis for each index in scope."""

    file = "program.tensor"

    def declaration(self, name):
        word = ["temp", "input", "output", "inout"][
            (name in self.inputs) + 2 * (name in self.outputs)
        ]
        return f"{word} {element(name, self.values[name].shape[1:])}"

    def statement(self):
        self.boundary = self.rng.choice([None, "zero", "wrap", "clamp"])
        self.lines += [f"boundary {self.boundary}"] * bool(self.boundary)
        shape = self.shape()
        if shape and shape[0] < 4 and self.rng.random() < 0.2:
            rows = [self.expression(shape[1:], 2) for _ in range(shape[0])]
            name = f"y{len(self.lines)}"
            self.values[name] = np.stack([x for _, x in rows], axis=1)
            for row, (a, _) in enumerate(rows):
                self.lines.append(
                    f"{element(name, [row, *LETTERS[: len(shape) - 1]])} = {a}"
                )
            return name
        text, value = self.expression(shape, self.rng.randint(1, 3))
        name = self.assign(value)
        self.lines.append(f"{element(name, LETTERS[: len(shape)])} = {text}")
        return name

    def expression(self, scope, depth):
        form = self.rng.choice(
            ["+", "-", "*", "*", "/", "negate", "number", "sum", "sum"]
        )
        if depth == 0:
            return self.read(scope)
        if form == "sum" and len(scope) < 4:
            inner = (*scope, self.rng.choice(self.sizes))
            (a, x), (b, y) = (
                self.read(inner, must_use_last=True),
                self.expression(inner, depth - 1),
            )
            total = np.einsum("...z,...z->...", x, y)
            return f"sum({LETTERS[len(scope)]}, {a} * {b})", total
        a, x = self.expression(scope, depth - 1)
        if form in OPERATORS:
            b, y = self.expression(scope, self.rng.randrange(depth))
            return f"({a} {form} {b})", OPERATORS[form](x, y)
        if form == "/":
            name = self.new_input(scope[:1], least=0.5)
            y = self.values[name].reshape(JOBS, *scope[:1], *[1] * len(scope[1:]))
            return f"({a} / {element(name, LETTERS[: len(scope[:1])])})", x / y
        number = self.rng.choice([0.5, 1.25, 0.1, 3.0])
        return (f"-{a}", -x) if form == "negate" else (f"({number} * {a})", number * x)

    def read(self, scope, must_use_last=False):
        indices = [
            self.rng.randrange(len(scope))
            for _ in range(self.rng.randint(0, 3))
            if scope
        ]
        if must_use_last:
            indices.insert(self.rng.randint(0, len(indices)), len(scope) - 1)
        name = self.variable(tuple(scope[index] for index in indices))
        grids = np.indices((JOBS, *scope))
        positions, texts, is_inside = [grids[0]], [], True
        for index in indices:
            size, offset = (
                scope[index],
                self.rng.choice([0, 0, 1, -1, 2, -7]) if self.boundary else 0,
            )
            wanted, text = (
                grids[index + 1] + offset,
                LETTERS[index] + f"{offset:+}" * bool(offset),
            )
            if index < len(scope) - must_use_last and self.rng.random() < 0.1:
                text = self.rng.randrange(size)
                wanted = np.full_like(wanted, text)
            if self.boundary == "zero":
                is_inside = is_inside & (wanted >= 0) & (wanted < size)
            positions.append(
                wanted % size if self.boundary == "wrap" else wanted.clip(0, size - 1)
            )
            texts.append(text)
        return element(name, texts), self.values[name][tuple(positions)] * is_inside


def element(name, axes):
    return f"{name}[{', '.join(map(str, axes))}]" if len(axes) else name


def save(folder, keys, jobs, inputs, outputs):
    folder.mkdir(parents=True, exist_ok=True)
    system = {"name": "trial", "kernels": [{"name": "k", **keys}]}
    (folder / "system.yaml").write_text(json.dumps(system))
    inputs, outputs = (
        {name: x.ravel().tolist() for name, x in own.items()}
        for own in (inputs, outputs)
    )
    (folder / "data.json").write_text(
        json.dumps({"jobs": jobs, "inputs": inputs, "outputs": outputs})
    )
    print(folder)


def save_random(folder, seed):
    program = (Indices if seed % 3 == 2 else Cfdlang)(seed)
    text = program.write()
    keys = {"tensor": program.file, "type": program.kind, "const": program.constants}
    if "#" in program.lines[-1] and program.rng.random() < 0.6:
        keys["multipliers"] = program.rng.choice([1, 2, 3, 4, 6, 9, 16, 30])
    save(
        folder,
        keys,
        JOBS,
        program.inputs,
        {name: program.values[name] for name in program.outputs},
    )
    (folder / program.file).write_text(text)


def thrice(formula, matrix, cube):
    for _ in range(3):
        cube = np.einsum(formula, matrix, cube)
    return cube


def helmholtz(S, D, u):
    r = D * np.einsum("Zai,Zbj,Zck,Zijk->Zabc", S, S, S, u, optimize=True)
    return {"v": np.einsum("Zai,Zbj,Zck,Zabc->Zijk", S, S, S, r, optimize=True)}


def stacked(a, b, c, u):
    return {"v": np.einsum("Zsij,Zik->Zsjk", np.stack([a, b, c], axis=1), u)}


def interpolated(a, b, c, u):
    return {"v": np.einsum("Zai,Zbj,Zck,Zijk->Zabc", a, b, c, u)}


SQUARES = {"a": (3, 3), "b": (3, 3), "c": (3, 3), "u": (3, 2)}
WIDE = {"a": (2, 3), "b": (2, 3), "c": (2, 3), "u": (3, 3, 3)}
CUBES = {"S": (11, 11), "D": (11, 11, 11), "u": (11, 11, 11)}
# The shapes of each program's inputs, and what it computes.
PUBLIC = {
    "big.8.in": (
        {"a": (3, 3), "b": (3, 3)},
        lambda a, b: {"c": np.stack([a, b], axis=1)},
    ),
    "big.13.in": ({"a": (3, 3)}, lambda a: {"c": a}),
    "big.15.io.in": (SQUARES, stacked),
    "big.16.io.in": (SQUARES, lambda **x: {**stacked(**x), "u": x["u"]}),
    "big.18.io.in": (
        {"a": (2, 3), "u": (3, 3, 3)},
        lambda a, u: interpolated(a, a, a, u),
    ),
    "big.20.io.in": (WIDE, interpolated),
    "big.21.io.in": (
        WIDE,
        lambda a, b, u, **_: {"v": np.einsum("Zaj,Zbk,Zijk->Zabi", a, b, u)},
    ),
    "valid.in": ({"foo": (2, 2, 4)}, lambda foo: {"fubar": foo}),
    "helmholtz.cfd": (CUBES, helmholtz),
    "helmholtz2.cfd": (
        CUBES,
        lambda **x: {"v": thrice("Zka,Zijk->Zaij", x["S"], x["u"])},
    ),
}


def save_public(folder, source):
    (shapes, function), noise = PUBLIC[source.name], np.random.default_rng(1)
    inputs = {name: noise.uniform(-1, 1, (2, *shape)) for name, shape in shapes.items()}
    save(folder, {"tensor": str(source.resolve())}, 2, inputs, function(**inputs))


if __name__ == "__main__":
    root = Path(sys.argv[1])
    if sys.argv[2] == "random":
        for number in range(int(sys.argv[3]), int(sys.argv[4])):
            save_random(root / str(number), number)
    else:
        for file in PUBLIC:
            save_public(root / file, Path(sys.argv[3]) / file)
