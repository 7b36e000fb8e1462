"""Follows one part of a page: transcript.py PAGE HEADING [--update].

In the current folder, it saves each block that starts with its file's name, and
runs the commands of the console blocks as on a terminal. Each must come to the
outcome that the page shows. --update writes their output into the page instead.
"""

import os
import pty
import re
import subprocess
import sys
import tempfile
import tty
from contextlib import suppress
from pathlib import Path

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
#: What does not depend on the machine.
OUTCOME = re.compile(
    r"verified: \w+|wrong-result|^worse\b|^small-grid|Winner|error:|[Gg]ate \w+",
    re.MULTILINE,
)
GIT = {
    f"GIT_{who}_{what}": "a"
    for who in ("AUTHOR", "COMMITTER")
    for what in ("NAME", "EMAIL")
}


def run(command):
    """Progress would be drawn on standard error, if that were a terminal too."""
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    environment = {**os.environ, **GIT, "COLUMNS": "100", "NO_COLOR": "1"}
    output = b""
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            ["bash", "-c", command], stdout=theirs, stderr=errors, env=environment
        )
        os.close(theirs)
        with suppress(OSError):
            while part := os.read(ours, 1 << 16):
                output += part
        os.close(ours)
        process.wait()
        errors.seek(0)
        return (output + errors.read()).decode(), process.returncode


def follow(block, updates):
    language, text = block.groups()
    if named := re.match(r"(?://|#) (\w+\.\w+)\n", text):
        Path(named[1]).write_text(text)
    if language != "console":
        return block[0]
    transcript = ""
    for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        output, status = run(command)
        transcript += f"$ {command}\n{output}"
        fails = "wrong" in command.split()[-1] or "--gate" in command
        is_as_shown = set(OUTCOME.findall(output)) == set(OUTCOME.findall(shown))
        if not updates and (not is_as_shown or bool(status) != (fails and bool(shown))):
            sys.exit(f"$ {command}\nended with {status}, and printed:\n{output}")
    return f"```console\n{transcript}```"


def main(page, heading, *options):
    text = Path(page).read_text()
    (part,) = re.findall(rf"^## {heading}\n.*?(?=^## )", text, re.MULTILINE | re.DOTALL)
    followed = BLOCK.sub(lambda block: follow(block, bool(options)), part)
    if options:
        Path(page).write_text(text.replace(part, followed))


if __name__ == "__main__":
    main(*sys.argv[1:])
