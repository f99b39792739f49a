"""What the workbook adds to a Jupyter server."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from tornado.httputil import HTTPServerRequest
from tornado.routing import Matcher, PathMatches, Rule
from tornado.web import authenticated

from wargame.render import glossary, navigation
from wargame.server.provisioner import SpareProvisioner


class _NewArrival(Matcher):
    def __init__(self, base_url: str) -> None:
        self._pages = f"{base_url}voila/render/"

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        # A reader who came in by the login page has its cookie, but not the one set at the door.
        by_cookie = request.cookies and "Authorization" not in request.headers
        new = "token" in request.query_arguments or (by_cookie and "_xsrf" not in request.cookies)
        return {} if new and request.path.startswith(self._pages) else None


class _Door(JupyterHandler):
    """Swaps the token for a cookie. Voilà would hand it to the page's kernel, and leave it in the
    address bar for the reader to copy."""

    @authenticated
    def get(self) -> None:
        # Reading this sets the cookie that a page needs to end its kernel when the reader leaves.
        _ = self.xsrf_token
        pairs = parse_qsl(self.request.query, keep_blank_values=True)
        query = urlencode([(name, value) for name, value in pairs if name != "token"])
        self.redirect(f"{self.request.path}?{query}" if query else self.request.path)


class _Files(JupyterHandler):
    @authenticated
    def get(self, path: str) -> None:
        self.redirect(f"{self.base_url}files/{quote(path)}")


class _PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends each message at once. Nagle's algorithm would add 40 ms to many a repaint."""

    def connect(self) -> Any:
        # The rate limit unpacks every message, and would drop part of a large redraw.
        self.limit_rate = False
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def _link_jupyter_server_extension(server: Any) -> None:
    """This comes before any extension is loaded, so Voilà starts with the workbook's template."""
    folders = [os.getenv("JUPYTER_PATH"), str(Path(__file__).parent / "share")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, folders))
    server.config.VoilaConfiguration.template = "wargame"
    server.config.VoilaConfiguration.resources = {
        "bar": navigation.bar,
        "explainer": glossary.for_page,
    }


def _load_jupyter_server_extension(server: Any) -> None:
    settings = server.web_app.settings
    settings["kernel_websocket_connection_class"] = _PromptConnection
    # An upload that is too large should reach the page's refusal, and not just cut the line.
    settings.setdefault("websocket_max_message_size", 100_000_000)
    # Voilà serves the folder's pictures to anyone. Jupyter's own address for them asks who it is.
    files = PathMatches(f"{re.escape(server.base_url)}voila/files/(.*)")
    # Ahead of Voilà's own rules, whichever of the two is loaded first.
    server.web_app.default_router.rules[:0] = [
        Rule(_NewArrival(server.base_url), _Door),
        Rule(files, _Files),
    ]
    SpareProvisioner.install(server)
