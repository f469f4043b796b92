"""NumPy's default generator in compiled code: the same seed gives the same numbers as `default_rng`.

A stream is the state of PCG64 (O'Neill 2014) as a row of words. Numba takes `Generator` objects too, but only
one at a time and without `choice`, and a vector environment has a stream for each agent.
"""

import numpy as np
from numpy.random import PCG64, Generator

from graphsolve.graphs.weights import Ints
from graphsolve.jit import compiled, helper, inlined

# The words: a state and an increment of 128 bits each, and half of the last output if that is still unused.
WORDS = 5
_HIGH, _LOW, _INCREMENT_HIGH, _INCREMENT_LOW, _SPARE = range(WORDS)
_NO_SPARE = -1
_MULTIPLIER_HIGH, _MULTIPLIER_LOW = 0x2360ED051FC65DA4, 0x4385DF649FCCF645
_HALF = 2**32 - 1
# Where NumPy turns from Floyd's algorithm to a partial shuffle.
_LARGE_POPULATION, _SHARE_IF_SHUFFLED, _SHARE_IF_NOT = 10_000, 50, 20


def stream_of(rng: Generator) -> Ints:
    """Return a stream that goes on from where a generator stands. One of another kind seeds the stream."""
    bits = rng.bit_generator if isinstance(rng.bit_generator, PCG64) else PCG64(rng.integers(2**63))
    state = bits.state
    wide = state["state"]["state"].to_bytes(16) + state["state"]["inc"].to_bytes(16)
    spare = state["uinteger"] if state["has_uint32"] else _NO_SPARE
    return np.frombuffer(wide + spare.to_bytes(8, signed=True), ">i8").astype(np.int64)


def catch_up(rng: Generator, stream: Ints) -> None:
    """Move a generator past what has been drawn from its stream."""
    if isinstance(rng.bit_generator, PCG64):
        wide, spare = stream.astype(">i8").tobytes(), stream.item(_SPARE)
        rng.bit_generator.state = {
            "bit_generator": "PCG64",
            "state": {"state": int.from_bytes(wide[:16]), "inc": int.from_bytes(wide[16:32])},
            "has_uint32": int(spare != _NO_SPARE),
            "uinteger": max(spare, 0),
        }


@inlined
def _upper(word: int) -> int:
    return word >> 32 & _HALF


@inlined
def _multiply_high(a: int, b: int) -> int:
    """Return the upper word of the product of two unsigned words."""
    cross = _upper(a) * (b & _HALF) + _upper((a & _HALF) * (b & _HALF))
    return _upper(a) * _upper(b) + _upper(cross) + _upper((a & _HALF) * _upper(b) + (cross & _HALF))


@helper
def _word(stream: Ints) -> int:
    high, low, addend = stream[_HIGH], stream[_LOW], stream[_INCREMENT_LOW]
    high = high * _MULTIPLIER_LOW + low * _MULTIPLIER_HIGH + _multiply_high(low, _MULTIPLIER_LOW)
    product = low * _MULTIPLIER_LOW
    low = product + addend
    carry = (product & addend | (product | addend) & ~low) >> 63 & 1
    high += stream[_INCREMENT_HIGH] + carry
    stream[_HIGH], stream[_LOW] = high, low
    # The output is the two halves' exclusive or, rotated right. `>>` copies the sign, which the mask clears.
    mixed, turn = high ^ low, high >> 58 & 63
    wrapped = 63 - turn
    rotated: int = mixed >> turn & ~(-2 << wrapped) | mixed << wrapped << 1
    return rotated


@inlined
def _half_word(stream: Ints) -> int:
    spare: int = stream[_SPARE]
    if spare != _NO_SPARE:
        stream[_SPARE] = _NO_SPARE
        return spare
    word = _word(stream)
    stream[_SPARE] = _upper(word)
    return word & _HALF


@helper
def below(stream: Ints, limit: int) -> int:
    """Draw from 0 up to a limit below 2^61, by Lemire's method, as `integers` does."""
    if limit == 1:
        return 0
    if limit <= 2**32:
        while True:
            product = _half_word(stream) * limit
            if product & _HALF >= limit or product & _HALF >= 2**32 % limit:
                return _upper(product)
    while True:
        word = _word(stream)
        # The threshold is 2^64 modulo the limit, worked out within a signed word.
        if not 0 <= word * limit < 2**62 % limit * 4 % limit:
            return _multiply_high(word, limit)


@inlined
def uniform(stream: Ints, low: float, high: float) -> float:
    """Draw a number from `low` up to `high`."""
    return low + (high - low) * ((_word(stream) >> 11 & 2**53 - 1) * 2.0**-53)


@compiled
def numbers_below(count: int) -> Ints:
    """Return 0, 1, 2 and so on. Numba's `arange` takes far longer to compile."""
    numbers = np.empty(count, np.int64)
    for number in range(count):
        numbers[number] = number
    return numbers


@compiled
def permutation(stream: Ints, count: int) -> Ints:
    """Draw an order of the numbers below `count`."""
    order, bits = numbers_below(count), _HALF
    for place in range(count - 1, 0, -1):
        while bits >> 1 >= place:
            bits >>= 1
        other = _half_word(stream) & bits
        while other > place:
            other = _half_word(stream) & bits
        order[place], order[other] = order[other], order[place]
    return order


@compiled
def empty_set(most: int) -> Ints:
    """Return a hash table for up to that many numbers that are not negative."""
    size = 4
    while size < 3 * most:
        size *= 2
    return np.zeros(size, np.int64)


@inlined
def add_if_new(table: Ints, number: int) -> bool:
    """Put a number into a hash table, and tell whether it was new."""
    slot = _upper(np.int64(number) * _MULTIPLIER_LOW) & len(table) - 1  # type: ignore[arg-type]
    while table[slot] and table[slot] != number + 1:
        slot = slot + 1 & len(table) - 1
    new = not table[slot]
    table[slot] = number + 1
    return new


@compiled
def sample(stream: Ints, population: int, count: int, shuffled: bool) -> Ints:
    """Draw distinct numbers below `population`, as `choice` does without replacement."""
    share = _SHARE_IF_SHUFFLED if shuffled else _SHARE_IF_NOT
    if population > _LARGE_POPULATION and count > population // share:
        everyone = numbers_below(population)
        _shuffle_end(stream, everyone, count)
        return everyone[population - count :]
    chosen, seen = np.empty(count, np.int64), empty_set(count)
    for place in range(count):
        highest = population - count + place
        chosen[place] = below(stream, highest + 1)
        if not add_if_new(seen, chosen[place]):
            chosen[place] = highest
            add_if_new(seen, highest)
    if shuffled:
        _shuffle_end(stream, chosen, count)
    return chosen


@helper
def _shuffle_end(stream: Ints, values: Ints, count: int) -> None:
    for place in range(len(values) - 1, len(values) - 1 - count, -1):
        other = below(stream, place + 1)
        values[place], values[other] = values[other], values[place]
