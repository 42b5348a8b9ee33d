"""How each game numbers its positions, by the game's name."""

from collections.abc import Callable

from ..file import TableFile
from ..numbering import Numbering
from .boards import Cram, CramSums, Domineering, DominoVariant, Knight, KnightTour, Packing
from .formulas import (
    Blackboard,
    Chomp,
    Coins,
    Divisor,
    Graph,
    Hackenbush,
    MisereOctal,
    Multiply,
    Nim,
    Octal,
    Row,
    Subtraction,
)
from .kalah import Kalah
from .listed import Triangle, Ukodus
from .reachable_cram import ReachableCram
from .tictactoe import TicTacToe
from .tiered import ConnectFour, Quixo, SolidChomp


def cram(file: TableFile) -> Numbering:
    if file.header.sections:
        return DominoVariant(file)
    header = file.header
    if "reachable" in header.game:
        return ReachableCram(file)
    has_sums = header.format_version > 1 and header.metric == "nimber"
    return (CramSums if has_sums and "misere" not in header.game else Cram)(file)


NUMBERINGS: dict[str, Callable[[TableFile], Numbering]] = {
    "blackboard": Blackboard,
    "chomp": lambda file: (SolidChomp if file.header.game.count("x") > 1 else Chomp)(file),
    "coins": Coins,
    "connect4": ConnectFour,
    "cram": cram,
    "divisor": Divisor,
    "domineering": lambda file: (DominoVariant if file.header.sections else Domineering)(file),
    "graph": Graph,
    "hackenbush": Hackenbush,
    "kalah": Kalah,
    "knight": Knight,
    "knight-tour": KnightTour,
    "misere-graph": Graph,
    "misere-packing": Packing,
    "multiply": Multiply,
    "nim": Nim,
    "octal": lambda file: (MisereOctal if "misere" in file.header.game else Octal)(file),
    "packing": Packing,
    "quixo": Quixo,
    "row": Row,
    "subtraction": Subtraction,
    "tictactoe": TicTacToe,
    "triangle": Triangle,
    "ukodus": Ukodus,
}
