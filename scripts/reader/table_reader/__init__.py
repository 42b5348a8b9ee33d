"""A reader of table files that follows docs/format.md and docs/more-games.md.

It shares no code with the program, so comparing the two shows that those pages are right.
"""

from .file import TableError
from .numbering import PositionError
from .table import Table

__all__ = ["PositionError", "Table", "TableError"]
