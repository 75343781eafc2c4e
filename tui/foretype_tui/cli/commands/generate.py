from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.options import Whole
from foretype_tui.display import number, set_apart

if TYPE_CHECKING:
    from foretype import Sentence

_SAMPLING = (
    "count seed temperature top_k top_p greedy smoothed min_length max_length max_characters "
    "original sentences"
)


@options.command
@click.argument("words", nargs=-1, metavar="[PROMPT]")
@click.option("-n", "count", type=Whole(1), default=1, show_default=True, help="How many to make.")
@click.option("--seed", type=Whole(0), help="Repeat an earlier run.")
@click.option("--temperature", type=float, metavar="T", help="Below 1 is tamer, above 1 wilder.")
@click.option("--top-k", type=Whole(1), help="Draw from the N likeliest tokens only.")
@click.option("--top-p", type=float, metavar="P", help="Draw from the likeliest that add up to P.")
@click.option("--greedy", is_flag=True, help="Always take the likeliest token.")
@click.option("--smoothed", is_flag=True, help="Draw from the full distribution, not the counts.")
@click.option("--min-length", type=Whole(0), help="The fewest tokens in a sentence.")
@click.option("--max-length", type=Whole(1), help="The most tokens in a sentence.")
@click.option("--max-characters", type=Whole(1), help="The most characters in a result.")
@click.option("--include", multiple=True, metavar="WORD", help="Must occur. Can be repeated.")
@click.option("--avoid", multiple=True, metavar="WORD", help="Must not occur. Can be repeated.")
@click.option("--original", is_flag=True, help="Turn down what recites the training text.")
@click.option("--sentences", type=Whole(1), help="Make paragraphs of N sentences.")
@click.option("--repeats", is_flag=True, help="Draw each afresh, even if it came before.")
@options.as_json
@options.model
def generate_command(words: tuple[str, ...], as_json: bool, repeats: bool, **choice: Any) -> None:
    """Sample sentences, from nothing or from a PROMPT."""
    sampling = options.given({name: choice.pop(name) for name in _SAMPLING.split()})
    for name in ("include", "avoid"):
        sampling[name] = [
            inputs.argument_text([word], choice["encoding"]) for word in choice.pop(name)
        ]
    prompt = inputs.argument_text(words, choice["encoding"])
    made = inputs.open_model(choice).generate(prompt, distinct=not repeats, **sampling)
    if as_json:
        names = ("text", "score", "recited", "seed")
        output.write_json([{name: getattr(each, name) for name in names} for each in made])
        return
    if output.on_terminal():
        screen.table(["perplexity", ""], map(_row, made), "><")
    else:
        output.write_lines([set_apart([each.text for each in made])])
    output.note(f"Repeat with --seed {made[0].seed}")


def _row(sentence: Sentence) -> list[screen.Cell]:
    perplexity = number(sentence.score.perplexity)
    if sentence.recited:
        return [(f"recited {perplexity}", screen.WARNING), sentence.text]
    return [(perplexity, screen.MUTED), sentence.text]
