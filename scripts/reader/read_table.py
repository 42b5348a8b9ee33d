#!/usr/bin/env python3
"""Print a table's header, or the value of a position, as JSON.

A graph's table holds no names, so give the position's slot instead.
"""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from table_reader import PositionError, Table, TableError


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a .tb file")
    parser.add_argument("position", nargs="?", help="start, or a position as the program prints it")
    parser.add_argument(
        "--check-digest",
        action="store_true",
        help="first recompute the values digest, which is slow beyond some millions of slots",
    )
    arguments = parser.parse_args()
    try:
        table = Table(arguments.file)
        if arguments.check_digest and table.values_digest() != table.header.values_digest:
            raise TableError("the values do not have the header's digest")
        if arguments.position is None:
            print(json.dumps(asdict(table.header)))
        else:
            print(json.dumps(table.describe(arguments.position)))
    except (OSError, TableError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        print(f"error: {arguments.file}: {reason}", file=sys.stderr)
        return 1
    except PositionError as error:
        print(f"error: bad position {arguments.position!r}: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
