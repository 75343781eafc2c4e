"""What manners cost a typist in some texts: python benchmarks/manners_cost.py FILE..."""

import re
import sys
from pathlib import Path

import foretype
from foretype.manners.rule import manners_at
from foretype.personal.replay import keys_for
from foretype.text.cursor import Cursor

model = foretype.load()


def manners_after(text: str):
    return manners_at(model.lm.vocabulary, text, Cursor([], True, len(text), ""))


def keys_saved(lines: list[str], manners: bool) -> float:
    predictor = foretype.Predictor(model, manners=manners)

    def offers(text: str):
        return [(each.start, each.text) for each in predictor.suggest(text)]

    return 100 * (1 - sum(keys_for(line, offers) for line in lines) / sum(map(len, lines)))


def main() -> None:
    text = "\n".join(Path(name).read_text("utf-8") for name in sys.argv[1:])
    sentences = re.split(r"(?<=[.!?])\s+|\n", text)
    words = re.findall(r"[^\W\d_]{3,}", text)
    for before in ("", "The women are "):
        allows = manners_after(before).allows
        share = 100 * sum(allows([word], word[:-1]) for word in words) / len(words)
        print(f"allowed with one letter to go, after {before!r}: {share:.2f}%")
    guarded = [each for each in sentences if manners_after(each).guarded][::2]
    on, off = keys_saved(guarded, True), keys_saved(guarded, False)
    print(f"keys saved in {len(guarded)} guarded sentences: {on:.1f}%, and {off:.1f}% without")


if __name__ == "__main__":
    main()
