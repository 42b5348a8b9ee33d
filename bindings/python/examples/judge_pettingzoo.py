"""Judges a policy for PettingZoo's Connect Four (`pip install pettingzoo pygame`).

python judge_pettingzoo.py [POSITIONS]
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy
from numpy.typing import NDArray

import tablebase

Observation = dict[str, NDArray[Any]]


def observation_of(board: NDArray[Any]) -> Observation:
    """As the environment gives it: the mover's discs in one plane, and the other's in a second."""
    mover = 1 + numpy.count_nonzero(board) % 2
    planes = numpy.stack([board == mover, board == 3 - mover], axis=2)
    return {"observation": planes.astype("int8"), "action_mask": (board[0] == 0).astype("int8")}


def board_of(observation: Observation) -> NDArray[Any]:
    """The inverse, with which a probe can label the environment's own games."""
    planes = observation["observation"]
    return numpy.asarray(planes @ ([2, 1] if planes.sum() % 2 else [1, 2]))


def nearest_the_middle(observation: Observation) -> int:
    """Put your own policy in its place."""
    return int((observation["action_mask"] * [1, 2, 3, 4, 3, 2, 1]).argmax())


def judge(policy: Callable[[Observation], int], positions: int = 200) -> tablebase.Judgement:
    # With 18 to 22 free cells, a search labels a board in moments.
    data = tablebase.Tablebase(time=60).dataset("connect4:6x7", positions, stage=(18, 22))
    return data.judge(lambda boards: [policy(observation_of(board)) for board in boards])


if __name__ == "__main__":
    for row in judge(nearest_the_middle, *map(int, sys.argv[1:])).stages:
        print("{stage} free cells: {share:.0%} of {positions} moves keep the value".format(**row))
