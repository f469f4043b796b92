"""Text that holds rows of fields, whichever separator it uses."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from graphsolve.errors import InputError
from graphsolve.formats.lines import Line, each_line, line_at, text_blocks

# How many rows decide the separator and the header.
SAMPLE = 60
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
        self._text = _ATTRIBUTES.sub(r" \1", text) if "}" in text else text
        self.separator = self._separator()

    def _separator(self) -> str:
        filled = (
            line for line in each_line(self._text) if line.strip(" \t,;|") and not _is_remark(line.lstrip())
        )
        sample = list(islice(filled, SAMPLE))

        def rows_split_by(separator: str) -> int:
            rows = (next(csv.reader([line[:1000]], delimiter=separator)) for line in sample)
            return sum(sum(map(bool, row)) > 1 and not _SPACED_NUMBERS.fullmatch(row[0]) for row in rows)

        best = max("\t;,|", key=rows_split_by)
        return best if 2 * rows_split_by(best) >= len(sample) else " "

    def blocks(self, skipped: int = 0) -> Iterator[list[list[str]]]:
        """Yield the fields of each line, many lines at a time, without blank fields at the end."""
        end = 0
        for block in text_blocks(self._text):
            lines = self._cleaned_lines(block)
            start, end = max(end, skipped), end + len(lines)
            if start >= end:
                continue
            lines = lines[start - end :]
            rows = self._split(lines)
            if rows is None:
                index = next(index for index, line in enumerate(lines) if self._split([line]) is None)
                self.line(start + index + 1).refuse(
                    "a quote is opened but not closed on this line, or a field is far too long"
                )
            for row in rows:
                while row and not row[-1].strip():
                    row.pop()
            yield rows

    def _cleaned_lines(self, block: str) -> list[str]:
        # Each pass over the lines is made only where the text calls for it.
        lines = block.split("\n")
        if self.separator == " " and any(mark in block for mark in "\t\xa0,;"):
            lines = [line.replace("\t", " ").replace("\xa0", " ").strip(" ,;") for line in lines]
        if any(mark in block for mark in _REMARKS):
            lines = ["" if line[:1] in "#%/ " and self._is_comment(line) else line for line in lines]
        return lines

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
        return line_at(self._text, number)


def _is_remark(line: str) -> bool:
    return line.startswith(_REMARKS)
