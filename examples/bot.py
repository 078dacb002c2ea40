#!/usr/bin/env python3
"""A bot that hops towards the nearest item that it sees, and otherwise explores.

    frog play pond --bot-command "python3 examples/bot.py"
    frog join INVITE --bot-command "python3 examples/bot.py"

It must flush each answer, and log on standard error only.
"""

import json
import sys
from collections import Counter

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}

# How often the frog has aimed at each cell. A wall soon looks as dull as a cell that it knows.
tried: Counter[tuple[int, int]] = Counter()

for line in sys.stdin:
    view = json.loads(line)["views"][0]
    x, y = view["at"]
    items = [thing["at"] for thing in view["sees"] if thing["kind"] == "item"]
    targets = {move: (x + dx, y + dy) for move, (dx, dy) in STEPS.items()}

    def cost(move: str) -> int:
        cell = targets[move]
        nearest = min((abs(cell[0] - ix) + abs(cell[1] - iy) for ix, iy in items), default=0)
        return nearest + tried[cell]

    best = min(STEPS, key=cost)
    tried[targets[best]] += 1
    print(best, flush=True)
