"""What a container may do, in the engine's terms."""

from collections.abc import Mapping, Sequence
from typing import Any

from causalverify.sandbox.docker.engine import Engine, labels
from causalverify.sandbox.docker.image import Image
from causalverify.sandbox.remote import BY_THE_WORKER
from causalverify.sandbox.worker.plan import MEGABYTE, WRITABLE_IN_DOCKER, room_for

_USER = "65534:65534"
_MOST_CPUS = 2
_WORKER_PROCESSES = 3  # the relay, the supervisor and the interpreter
_WORKER_MB = 1024
_COPIES_OF_THE_DRAWS = 3  # on their way to the supervisor
_WARM_UP_FILES = 64
_MEANS = BY_THE_WORKER | {
    "network": "none: a network namespace with only a loopback of its own",
    "files": "the image, read-only; nothing of the host is mounted",
    "user": "an unprivileged one",
    "signals": "a process namespace, and a seccomp filter that guards the worker inside it",
    "leftovers": "a container for each workflow; between its draws, processes are ended and folders emptied",
    "system_calls": "seccomp filters",
    "processes": "a watch on their number",
    "disk": "three tmpfs, each capped in bytes and files, and a watch on their sum",
}
# A rootless engine may lack these, and then ignores or refuses the option.
_CGROUPS = {
    "MemoryLimit": ("memory", "a cgroup's limit"),
    "SwapLimit": ("memory", "no swap"),
    "PidsLimit": ("processes", "a cgroup's limit"),
    "CpuCfsQuota": ("cpu", "a cgroup's quota"),
}


class Walls:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._can = engine, engine.info()
        self.enforced = dict(_MEANS)
        for feature, (guarantee, means) in _CGROUPS.items():
            self.enforced[guarantee] += f"; {means}" if self._can.get(feature) else ""

    def options(
        self, image: Image, command: Sequence[str], limits: Mapping[str, int], draws: Sequence[Mapping[str, bytes]]
    ) -> dict[str, Any]:
        """For `create_container`. The engine's limits lie above the job's by what the worker itself needs."""
        rooms = [room_for(files, limits) for files in [*draws, {}]]
        megabytes, files = (max(sizes) for sizes in zip(*rooms, strict=True))
        scratch = f"rw,exec,nosuid,nodev,mode=1777,size={megabytes}m,nr_inodes={files + _WARM_UP_FILES}"
        carried = _COPIES_OF_THE_DRAWS * sum(len(content) for files in draws for content in files.values())
        memory = int((limits["memory_mb"] + megabytes + _WORKER_MB) * MEGABYTE) + carried
        walls = self._engine.create_host_config(
            network_mode="none",
            read_only=True,
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            ipc_mode="none",  # a namespace of its own, without the engine's /dev/shm
            init=False,
            # An image's volumes and the engine's message queues would be writable, and would last from draw to draw.
            tmpfs=dict.fromkeys((*image.volumes, "/dev/mqueue"), "ro,size=4k")
            | dict.fromkeys(WRITABLE_IN_DOCKER, scratch),
            mem_limit=memory if self._can.get("MemoryLimit") else None,
            memswap_limit=memory if self._can.get("SwapLimit") else None,
            pids_limit=limits["processes"] + _WORKER_PROCESSES if self._can.get("PidsLimit") else None,
            nano_cpus=min(_MOST_CPUS, self._can["NCPU"]) * 10**9 if self._can.get("CpuCfsQuota") else None,
            log_config={"type": "none"},
            auto_remove=True,
        )
        return {
            "image": image.id,
            "entrypoint": list(command),
            "user": _USER,
            "hostname": "sandbox",
            "working_dir": "/",
            "stdin_open": True,  # and closed with our connection, which ends the worker
            "labels": labels(),
            "healthcheck": {"test": ["NONE"]},
            "use_config_proxy": False,
            "host_config": walls,
        }
