"""Gives each new page the spare kernel, so that its reader does not wait for Python's imports."""

import asyncio
import json
import os
import sys
from importlib.metadata import EntryPoint
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any, ClassVar

from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.launcher import launch_kernel
from jupyter_client.provisioning.factory import KernelProvisionerFactory
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

REFILL_SECONDS = 1.5
"""The next spare waits this long, to leave the processor to the page that is loading."""
_USUAL = [sys.executable, "-m", "ipykernel_launcher"]


class SpareProvisioner(LocalProvisioner):
    _spare: ClassVar[Popen[bytes] | None] = None

    @classmethod
    def install(cls, server: Any) -> None:
        factory, name = KernelProvisionerFactory.instance(parent=server), cls.__name__
        factory.provisioners[name] = EntryPoint(name, f"{__name__}:{name}", factory.GROUP_NAME)
        factory.default_provisioner_name = name
        cls.refill()

    @classmethod
    def refill(cls) -> None:
        if cls._spare is None or cls._spare.poll() is not None:
            command = [sys.executable, "-P", "-m", "wargame.server.spare"]
            # NumPy would start a thread for each core, and no page has work for them.
            env = {"OPENBLAS_NUM_THREADS": "1", **os.environ}
            cls._spare = launch_kernel(command, stdin=PIPE, env=env)

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> KernelConnectionInfo:
        # A notebook in JupyterLab, or one with a kernel of another kind, starts as it always does.
        if "VOILA_BASE_URL" not in kwargs["env"] or cmd[: len(_USUAL)] != _USUAL:
            return await super().launch_kernel(cmd, **kwargs)
        self.refill()
        spare, SpareProvisioner._spare = SpareProvisioner._spare, None
        assert spare and spare.stdin
        self.cwd = kwargs.get("cwd") or Path.cwd()
        page = {"arguments": cmd[len(_USUAL) :], "env": kwargs["env"], "folder": str(self.cwd)}
        with spare.stdin:
            spare.stdin.write(json.dumps(page).encode())
        self.process, self.pid = spare, spare.pid
        self.pgid = os.getpgid(spare.pid) if sys.platform != "win32" else None
        asyncio.get_running_loop().call_later(REFILL_SECONDS, self.refill)
        return self.connection_info
