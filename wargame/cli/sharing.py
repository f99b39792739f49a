"""`wargame link`, `export`, `site` and `units`."""

from pathlib import Path

import click

from wargame.cli.options import json_flag, print_json, progress_line
from wargame.cli.scenarios import opened
from wargame.errors import InputError
from wargame.files import documents

_source = click.argument("source", metavar="FILE_OR_LINK")
_repo = click.option(
    "--repo", metavar="OWNER/NAME", help="The GitHub repository that Binder is to open."
)
_frames = click.option(
    "--frames",
    type=click.IntRange(1, 20_000),
    help="The most situations for a page to hold; fewer are quicker to make.",
)


@click.command()
@_source
@_repo
@click.option("--local", is_flag=True, help="Link to this computer, not to Binder.")
def link(source: str, repo: str | None, local: bool) -> None:
    """Print a link that opens this very situation or scenario."""
    from wargame.files import addresses

    if repo and local:
        raise click.UsageError("Give --repo or --local, not both.")
    subject, binder = opened(source), None if local else addresses.binder(repo)
    address = binder or addresses.local()
    click.echo(address.link(subject))
    if address.caveat:
        click.echo(address.caveat, err=True)
    elif not (binder or local):
        note = "This opens where `wargame` is running. For one that opens anywhere, give --repo."
        click.echo(note, err=True)


@click.command()
@_source
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="OUT.html")
@_repo
@_frames
def export(source: str, output: Path, repo: str | None, frames: int | None) -> None:
    """Make a handout: one HTML file that works with no server and no network."""
    from wargame.files import addresses
    from wargame.render import handouts

    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError("should end in .html, for a phone to open it", file=str(output))
    subject, address = opened(source), addresses.binder(repo)
    with progress_line("the handout") as progress:
        page = handouts.handout(subject, address, frames or handouts.FRAMES, progress=progress)
    documents.write(output, page)
    click.echo(f"Wrote {output} ({len(page.encode()) // 1000} kB).")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@_repo
@_frames
def site(folder: Path, repo: str | None, frames: int | None) -> None:
    """Write the whole workbook as pages for any static host."""
    from wargame.files import addresses
    from wargame.render import website

    address = addresses.binder(repo) or addresses.USUAL
    for path in website.publish(folder, address, frames or website.FRAMES):
        click.echo(path)
    if not address.on_binder:
        click.echo(
            "The live links need `wargame` running. For links to Binder, give --repo.", err=True
        )


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--game", required=True, help="Such as great-war.")
@click.option("--keep", is_flag=True, help="Also put the units in every page's pickers.")
@click.option("--template", is_flag=True, help="Write FILE as a new sheet to fill in.")
@json_flag
def units(file: Path, game: str, keep: bool, template: bool, as_json: bool) -> None:
    """Check a CSV or .xlsx sheet of your own units, and show it as read."""
    from wargame.files import own_units, sheets

    if template:
        if file.exists() or file.suffix.lower() != ".csv":
            raise InputError("should be the name of a new .csv file", file=str(file))
        documents.write(file, sheets.template(sheets.kinds_named(game)[0]))
        click.echo(f"Wrote {file}.")
        return
    with documents.naming(file):
        content = documents.read_bytes(file)
    sheet = sheets.read(file, content, game)
    if keep:
        click.echo(f"Kept: {', '.join(own_units.keep(sheet.units))}", err=True)
    if sheet.ignored:
        click.echo(f"These columns were not read: {', '.join(sheet.ignored)}", err=True)
    if as_json:
        print_json([sheets.figures(unit) for unit in sheet.units])
        return
    for grid in sheets.as_read(sheet.units):
        for name, figures in grid.rows:
            click.echo(f"{name}\n{click.wrap_text(figures, 100, '  ', '  ')}")


COMMANDS = [link, export, site, units]
