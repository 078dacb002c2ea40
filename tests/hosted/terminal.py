"""Runs a command on a terminal. Standard input is typed on it, and it shows on standard error."""

import os
import pty
import select
import sys
import termios

pid, terminal = pty.fork()
if pid == 0:
    termios.tcsetwinsize(0, (40, 120))
    os.execv(sys.argv[1], sys.argv[1:])

try:
    while True:
        source = select.select([terminal, 0], [], [])[0][0]
        if not (data := os.read(source, 1 << 16)):
            break
        os.write(2 if source == terminal else terminal, data)
except OSError:
    pass  # Linux reports the terminal's end so.
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
