"""Starting the server on the user's own machine."""

import secrets
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, PackageLoader
from jupyterlab.labapp import LabApp

from wargame.files import documents, workbook

# Each page has a kernel of its own. One whose tab went without a goodbye is ended after this long.
IDLE_SECONDS = 600


def serve(*, lab: bool, port: int | None, browser: bool, folder: Path | None) -> None:
    """Listen on loopback, behind a token, until interrupted."""
    folder = folder or workbook.usual_folder()
    with documents.naming(folder):
        kept = workbook.stock(folder)
    print(f"The notebooks are in {folder.resolve()}", flush=True)
    for name in kept:
        print(f"Kept your changes to {name}. Delete it to get the original back.", flush=True)
    options = [
        "--ip=127.0.0.1",
        "--allow-root",
        "--ServerApp.jpserver_extensions=wargame.server=True",
        "--ServerApp.answer_yes=True",  # One Ctrl+C stops it.
        "--VoilaConfiguration.show_tracebacks=True",  # Or a mistake in a cell is not named.
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url={'/lab/tree' if lab else '/voila/render'}/start.ipynb",
        f"--MappingKernelManager.cull_idle_timeout={IDLE_SECONDS}",
        "--MappingKernelManager.cull_interval=60",
        *([f"--port={port}"] if port is not None else []),
        *([] if browser else ["--no-browser"]),
    ]
    app: Any = LabApp
    server = app.initialize_server(argv=options)
    identity = server.identity_provider
    if not identity.token:  # The user's own Jupyter settings have none.
        identity.token, identity.token_generated = secrets.token_hex(24), True
    pages = server.web_app.settings["jinja2_env"]
    pages.loader = ChoiceLoader([PackageLoader("wargame.server", "pages"), pages.loader])
    server.start()
