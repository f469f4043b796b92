"""Seeded damage to a file, for fuzzing its reader."""

import re

JUNK = [
    *["0", "-1", "1", "2", "1.5", "1e999", "nan", "9" * 20, "٣", "²", "x", "é", "EOF", "END", "p", "e"],
    *["null", "true", "[]", "{}", "[[]]", '""', "[1,2]", '{"a":1}'],
    *["", " ", "\n", "\t", '"', ",", ";", ":", "#", "\0", "\x1c", "\u2028", "[", "<", "&"],
]
TOKEN = re.compile(r'\[[^\[\]]*\]|"[^"\n]*"|[\w.]+|.', re.S)


def damaged(rng, text):
    tokens = rng.choice(
        [TOKEN.findall(text), re.findall(r"\w+|.", text, re.S), text.splitlines(keepends=True)]
    )
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(tokens) or 1)
        change = [rng.choice(JUNK if rng.random() < 0.7 else tokens or JUNK)]
        tokens[place : place + rng.choice([0, 1, 1, 1, 1, 3, len(tokens)])] = change
    return "".join(tokens)


def replaced(rng, value):
    """Put junk at one place in parsed JSON."""
    if not isinstance(value, list | dict) or not value or rng.random() < 0.15:
        return rng.choice(
            [None, True, -1, 0, 1.5, 1e300, 10**30, "x", "", [], {}, [[]], [0, 1], {"a": 1}, [{}]]
        )
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = replaced(rng, value[key])
    return value
