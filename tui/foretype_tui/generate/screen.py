"""The Generate screen: what each key does."""

import os
from typing import Any, ClassVar

from textual.binding import BindingType

import foretype
from foretype.errors import Error, require
from foretype_tui.answers import read_path
from foretype_tui.display import set_apart, visible
from foretype_tui.generate import bindings
from foretype_tui.generate.options import OPTIONS
from foretype_tui.generate.view import GenerateView
from foretype_tui.widgets.dialogs import InputDialog
from foretype_tui.write.screen import WriteScreen

_WHEN_STEPPING = ("draw", "take", "back", "word")
_UNLESS_STEPPING = ("sample", "across", "copy_command")


class GenerateScreen(GenerateView):
    BINDINGS: ClassVar[list[BindingType]] = bindings.BINDINGS
    HELP = bindings.HELP

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in (_UNLESS_STEPPING if self.view == "step" else _WHEN_STEPPING)

    def take_paste(self, text: str) -> None:
        self._set("prompt", visible(" ".join(text.splitlines())))

    def action_view(self, view: str) -> None:
        self.view, self.row, self.token = view, 0, 0
        self.refresh_bindings()
        self.sample()

    def action_sample(self) -> None:
        self.roll_seed()
        self.sample(again=True)

    async def action_option(self, name: str) -> None:
        option, value = OPTIONS[name], self.values[name]
        if option.read is None:
            self._set(name, not value)
            return
        title = option.label.capitalize()
        ask = InputDialog(
            title,
            option.about,
            option.typed(value),
            lambda text: self._set(name, option.parse(text)),
        )
        await self.app.push_screen(ask)

    def action_underline(self, step: int) -> None:
        names = list(OPTIONS)
        self.options.chosen = names[(names.index(self.options.chosen) + step) % len(names)]
        self.update()

    def action_turn(self, step: int) -> None:
        name = self.options.chosen
        if name == "seed":
            self._set(name, max(self.request[name] + step, 0))
        else:
            self._set(name, OPTIONS[name].turned(self.values[name], step))

    def _set(self, name: str, value: Any) -> None:
        self.chosen = {**self.chosen, name: value}
        if OPTIONS[name].stops or OPTIONS[name].read is None or name == "seed":
            self.options.chosen = name
        self.sample()

    def action_reset(self) -> None:
        self.chosen = {}
        self.sample()

    def action_move(self, step: int) -> None:
        if self.view != "step":
            self.select(self.column, self.row + step)
        elif self.stepping and self.stepping.choices:
            self.stepping.highlighted = (self.stepping.highlighted + step) % len(
                self.stepping.choices
            )
            self.update()

    def action_across(self, step: int) -> None:
        if self.view == "orders":
            self.select(self.column + step, self.row)
        elif sentence := self.sentence:
            self.token = min(max(self.token + step, 0), len(sentence.score.tokens) - 1)
            self.update()

    def action_draw(self) -> None:
        if self.stepping and self.stepping.choices:
            self.try_step()
        else:
            self.action_sample()

    def action_take(self) -> None:
        if self.stepping:
            self.take_choice(self.stepping.highlighted)

    def action_back(self) -> None:
        if self.stepping:
            self.stepping.back()
            self.update()

    async def action_word(self) -> None:
        hint = "Any token that the model knows."
        await self.app.push_screen(
            InputDialog("Next token", hint, "", lambda text: self.step(text.strip() or text))
        )

    def action_copy(self) -> None:
        if sentence := self.sentence:
            self.app.copy(sentence.text)

    def action_copy_command(self) -> None:
        if self.command.command:
            self.app.copy(self.command.command)

    def action_send(self) -> None:
        if sentence := self.sentence:
            self.app.switch_mode("write")
            WriteScreen.of(self.app).insert_generated(sentence.text)

    async def action_explain(self) -> None:
        from foretype_tui.explain.screen import ExplainScreen

        if sentence := self.sentence:
            tokens = sentence.score.tokens
            offset = tokens[-1 if self.view == "step" else self.token].end if tokens else 0
            await self.app.switch_mode("explain")
            assert isinstance(self.app.screen, ExplainScreen)
            self.app.screen.read(sentence.text, offset, adapt=False)

    async def action_save(self) -> None:
        if not self.app.live.storage.saves_files:
            self.app.say("Nothing is saved during a demo.")
        elif sentence := self.sentence:
            shown = [each for pane in self.lists for each in pane.shown.sentences]
            texts = [each.text for each in ([sentence] if self.view == "step" else shown)]
            hint = "The name of a new file, such as sentences.txt."
            await self.app.push_screen(
                InputDialog("Save as", hint, "", lambda name: self._save(texts, name))
            )

    def _save(self, texts: list[str], name: str) -> None:
        name = name.strip()
        require(name, "Give the file a name.")
        path = read_path(name)
        require(not os.path.lexists(path), f"{name} is there already. Give another name.")
        try:
            foretype.write_atomically(path, [f"{set_apart(texts)}\n".encode()])
        except OSError as error:
            raise Error(f"Can't write {name}: {error.strerror}. Give another name.") from error
        self.app.say(f"Saved to {name}.")
