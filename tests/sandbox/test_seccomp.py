"""The filter's numbers are typed in, so they are checked against the kernel's headers."""

import re
from pathlib import Path

import pytest

from causalverify.sandbox.worker import bpf, kernel, landlock, neighbours, seccomp

HEADERS = {
    "x86_64": ["/usr/include/x86_64-linux-gnu/asm/unistd_64.h", "/usr/include/asm/unistd_64.h"],
    "aarch64": ["/usr/include/asm-generic/unistd.h"],
}


@pytest.mark.parametrize("machine", seccomp.MACHINES)
def test_numbers_match_the_headers(machine):
    found = [path for path in map(Path, HEADERS[machine]) if path.exists()]
    if not found or (machine == "x86_64" != kernel.MACHINE):
        pytest.skip(f"no kernel headers for {machine}")
    theirs = {
        name: int(number) for name, number in re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", found[0].read_text())
    }
    column = seccomp.MACHINES.index(machine)
    ours = {
        name: numbers[column] for name, numbers in (seccomp.REFUSED | seccomp.INSPECTED | neighbours.NUMBERS).items()
    }
    ours |= seccomp.NEW_AND_ALLOWED | {"mount_setattr": kernel._MOUNT_SETATTR}
    ours |= {"seccomp": bpf._SECCOMP[machine], "landlock_create_ruleset": landlock._CREATE}
    ours |= {"landlock_add_rule": landlock._ADD_RULE, "landlock_restrict_self": landlock._RESTRICT}
    ours |= {"memfd_create": kernel._MEMFD_CREATE[machine], "close_range": kernel._CLOSE_RANGE}
    assert ours == {name: theirs.get(name) for name in ours}
    assert (kernel._PIVOT_ROOT[machine], kernel._PIDFD_OPEN) == (theirs["pivot_root"], theirs["pidfd_open"])
