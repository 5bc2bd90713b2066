"""The page itself, which the server sends and the site holds as a file."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from nncore.messages import languages, page_sentences, say, speaking

from .folders import folder
from .setup.choices import choices
from .wire import from_json, to_json

templates = Environment(
    loader=FileSystemLoader(folder("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def own_name(language: str) -> str:
    with speaking(language):
        return say("layout.language_name")


@cache
def written_in(language: str) -> dict[str, object]:
    """What the first screen would otherwise have to ask for."""
    with speaking(language):
        return {
            "language": language,
            "languages": {code: own_name(code) for code in languages()},
            "choices": from_json(to_json(choices())),
            "messages": page_sentences(),
            "say": say,
            "root": "",
            "site": None,
        }


def render(language: str, **given: object) -> str:
    """A door gives `plotly`, the address of that script, and whether there is an `own` model or a
    `program`. The page opens in English, and takes another language from `languages/CODE.html`.
    """
    with speaking(language):
        return templates.get_template("index.html").render(written_in(language), **given)
