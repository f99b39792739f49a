"""The one JupyterLab server that serves both the live pages and the notebooks."""


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    """Lets a server that is started some other way, as Binder's is, name this as an extension."""
    return [{"module": f"{__name__}.extension"}]
