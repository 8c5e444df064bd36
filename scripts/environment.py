"""The checkout's virtual environment, made from the pinned versions. Needs only the standard library."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")


def prepare(*extras: str) -> None:
    """Install the project and these extras, unless they are there already."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can say so)
        sys.exit(f"Hooligans needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    pins = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(pins + str(ROOT).encode()).hexdigest()
    stamps = [VENV / f"installed-{name}" for name in ("base", *extras)]
    if PYTHON.exists() and all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print(f"Installing into {VENV}. This takes a minute, once.", flush=True)
    if subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        sys.exit("Couldn't make a virtual environment. On Debian or Ubuntu: apt install python3-venv")
    project = f".[{','.join(extras)}]" if extras else "."
    install = [
        str(PYTHON),
        "-m",
        "pip",
        "install",
        "--quiet",
        "--constraint",
        "constraints.txt",
        "-e",
        project,
    ]
    if subprocess.call(install, cwd=ROOT):
        sys.exit("The installation failed. Check the connection and the message above, then run this again.")
    for stamp in stamps:
        stamp.write_text(wanted)
