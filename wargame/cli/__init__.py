"""The `wargame` command. Each subcommand imports what it needs, so that all start quickly."""

import sys
from collections.abc import Callable
from io import TextIOWrapper
from pathlib import Path
from typing import Any, TypeVar

import click

from wargame.cli import balancing, learning, resolving, scenarios, sharing
from wargame.errors import InputError

F = TypeVar("F", bound=Callable[..., Any])


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        # On Windows a pipe has the local code page, which has no minus sign.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        return super().main(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None


def _server_options(command: F) -> F:
    port = click.option("--port", type=click.IntRange(0, 65535), help="The port to listen on.")
    browser = click.option("--browser/--no-browser", default=True, help="Open a browser.")
    folder = click.option(
        "--folder",
        type=click.Path(file_okay=False, path_type=Path),
        help="Where to keep your copy of the notebooks.",
    )
    return port(browser(folder(command)))


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(package_name="wargame")
@_server_options
@click.pass_context
def main(context: click.Context, port: int | None, browser: bool, folder: Path | None) -> None:
    """Tabletop wargame rules with their odds. With no command, opens the workbook in a browser."""
    if context.invoked_subcommand is None:
        from wargame.server.launch import serve

        serve(lab=False, port=port, browser=browser, folder=folder)


@main.command()
@_server_options
def lab(port: int | None, browser: bool, folder: Path | None) -> None:
    """Open the notebooks in JupyterLab."""
    from wargame.server.launch import serve

    serve(lab=True, port=port, browser=browser, folder=folder)


@main.command()
@click.argument("folder", metavar="NAME", type=click.Path(path_type=Path))
def new(folder: Path) -> None:
    """Write the folder NAME: a game of your own, with one working section to build on."""
    from wargame.files import scaffold

    id = scaffold.write(folder)
    click.echo(f"Wrote the game {id}. Install it beside the workbook, and start that again:")
    click.echo(f'  "{sys.executable}" -m pip install -e "{folder.resolve()}"')


for _group in (resolving, scenarios, balancing, learning, sharing):
    for _command in _group.COMMANDS:
        main.add_command(_command)
