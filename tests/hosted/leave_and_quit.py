"""Runs a command on a terminal, and types what a person does who leaves and quits at once.

All that the terminal gets goes to standard error.
"""

import os
import pty
import sys
import termios
import time

pid, terminal = pty.fork()
if pid == 0:
    termios.tcsetwinsize(0, (40, 120))
    os.execv(sys.argv[1], sys.argv[1:])

steps = [(b"words", b"y"), (b"move", b"lyq")]
shown = b""
try:
    while data := os.read(terminal, 1 << 16):
        os.write(2, data)
        shown += data
        if steps and steps[0][0] in shown:
            for key in steps.pop(0)[1]:
                time.sleep(0.2)
                os.write(terminal, bytes([key]))
            shown = b""
except OSError:
    pass  # Linux reports the terminal's end so.
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
