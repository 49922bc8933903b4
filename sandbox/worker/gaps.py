"""Tell from a failed script's errors whether it met a refusal that only Landlock makes. That is not its fault."""

import re

_LAST_BYTES = 20_000
# R puts the path before the cause, and readr puts it on the next line.
_REFUSAL = re.compile(rb"(?:denied|(?:not|unable to) (?:open|create|write|start))[^\n]{0,500}(?:\n\W* ['\"].*)?", re.I)
# SQLite names no file, and after a change of folder the name is relative.
_NAMELESS_REFUSAL = re.compile(rb"Permission denied|unable to open database file")
_PATH = re.compile(rb"""['"](/[^'"\n]*)['"]""")
_TEMPORARY = re.compile(rb"(?:/tmp|/dev/shm)(/[^/]*)?(/.+)?/?")
_MAKES_FOLDERS = re.compile(rb"mkdir|makedirs|dir[._]create")
_SYSTEM = (b"/etc/", b"/sys/", b"/proc/", b"/usr/")


def unmet_need(script: bytes, stderr: bytes, *, listened: bool) -> str | None:
    if listened:
        return "a socket between its own processes"
    if b"Invalid cross-device link" in stderr and re.search(rb"rename|replace", script):
        return "to move a file between its folders"  # before Linux 5.19
    for path in _refused_paths(script, stderr[-_LAST_BYTES:]):
        # Deeper down, an empty /tmp would have failed it too, unless it makes the folders first.
        if (match := _TEMPORARY.fullmatch(path)) and (not match[2] or _MAKES_FOLDERS.search(script)):
            return "a /tmp or /dev/shm of its own"
        if path.startswith(_SYSTEM) and b"/".join(path.split(b"/")[:2]) not in script:
            return "a library to read the system's settings"
    return None


def _refused_paths(script: bytes, stderr: bytes) -> list[bytes]:
    messages = (stderr[stderr.rfind(b"\n", 0, each.start()) + 1 : each.end()] for each in _REFUSAL.finditer(stderr))
    named = [path for message in messages if b"No such file" not in message for path in _PATH.findall(message)]
    return _PATH.findall(script) if not named and _NAMELESS_REFUSAL.search(stderr) else named
