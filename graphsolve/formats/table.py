"""Text that holds rows of fields, whichever separator it uses."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from graphsolve.errors import InputError
from graphsolve.formats.lines import Line, split_lines

# How many rows decide the separator and the header.
SAMPLE = 60
_BLOCK = 2048
_REMARKS = ("#", "%", "//")
_SPACED_NUMBERS = re.compile(r"[0-9]+ +[0-9]+\b")
# networkx's `write_edgelist` ends each row with a dictionary.
_ATTRIBUTES = re.compile(r"[ \t]\{(?:'weight': ([^\s{},]+))?\}[ \t]*$", re.M)


class Table:
    """The rows of a text, split at whichever separator it uses."""

    def __init__(self, text: str) -> None:
        if text[:100].lstrip().lower().startswith("%%matrixmarket"):
            raise InputError(
                "Matrix Market files are not read; pass scipy.io.mmread's matrix to the Python API"
            )
        text = _ATTRIBUTES.sub(r" \1", text) if "}" in text else text
        self.lines = split_lines(text)
        self.separator = self._separator()
        # Each pass over the lines is made only where the text calls for it.
        self._cleaned = self.lines
        if self.separator == " " and any(mark in text for mark in "\t\xa0,;"):
            self._cleaned = [line.replace("\t", " ").replace("\xa0", " ").strip(" ,;") for line in self.lines]
        if any(mark in text for mark in _REMARKS):
            self._cleaned = [
                "" if line[:1] in "#%/ " and self._is_comment(line) else line for line in self._cleaned
            ]

    def _separator(self) -> str:
        filled = (line for line in self.lines if line.strip(" \t,;|") and not _is_remark(line.lstrip()))
        sample = list(islice(filled, SAMPLE))

        def rows_split_by(separator: str) -> int:
            rows = (next(csv.reader([line[:1000]], delimiter=separator)) for line in sample)
            return sum(sum(map(bool, row)) > 1 and not _SPACED_NUMBERS.fullmatch(row[0]) for row in rows)

        best = max("\t;,|", key=rows_split_by)
        return best if 2 * rows_split_by(best) >= len(sample) else " "

    def blocks(self, skipped: int = 0) -> Iterator[list[list[str]]]:
        """Yield the fields of each line, many lines at a time, without blank fields at the end."""
        for first in range(skipped, len(self._cleaned), _BLOCK):
            lines = self._cleaned[first : first + _BLOCK]
            rows = self._split(lines)
            if rows is None:
                index = next(index for index, line in enumerate(lines) if self._split([line]) is None)
                self.line(first + index + 1).refuse(
                    "a quote is opened but not closed on this line, or a field is far too long"
                )
            for row in rows:
                while row and not row[-1].strip():
                    row.pop()
            yield rows

    def _split(self, lines: list[str]) -> list[list[str]] | None:
        # An open quote swallows the next line, so one is added for the last.
        try:
            rows = list(csv.reader([*lines, ""], delimiter=self.separator, skipinitialspace=True))
        except csv.Error:
            return None
        return rows[:-1] if len(rows) > len(lines) else None

    def rows(self, skipped: int = 0) -> Iterator[tuple[int, list[str]]]:
        """Yield the line number and the fields of each row that is not blank."""
        numbered = enumerate(chain.from_iterable(self.blocks(skipped)), skipped + 1)
        return ((number, row) for number, row in numbered if row)

    def _is_comment(self, line: str) -> bool:
        # In a spreadsheet, `#7` may well be a name.
        line = line.lstrip()
        named = self.separator != " " and self.separator in line and line[1:2].isalnum()
        return _is_remark(line) and not named

    def line(self, number: int) -> Line:
        """Return a line by its number."""
        return Line(number, self.lines[number - 1])


def _is_remark(line: str) -> bool:
    return line.startswith(_REMARKS)
