"""A small editor that talks to a real `foretype lsp`. It shares no code with the server."""

import json
import subprocess
import sys

UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Client:
    def __init__(self, *arguments, encoding="utf-16", initialize=True):
        command = [sys.executable, "-m", "foretype_tui", "lsp", *map(str, arguments)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.encoding, self.number, self.messages = encoding, 0, []
        if initialize:
            able = {"general": {"positionEncodings": [encoding]}}
            self.capabilities = self.ask("initialize", capabilities=able)["capabilities"]
            self.notify("initialized")

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, message):
        body = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method, **params):
        self.send({"jsonrpc": "2.0", "method": method, "params": params})

    def request(self, method, **params):
        self.number += 1
        message = {"jsonrpc": "2.0", "id": self.number, "method": method}
        self.send(message | {"params": params} if params else message)

    def reply(self):
        """The next one. Anything on standard output that is not protocol fails here."""
        while True:
            headers = {}
            while (line := self.process.stdout.readline()) != b"\r\n":
                name, value = line.split(b": ")
                headers[name] = value
            message = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
            if "id" in message:
                return message
            self.messages.append(message["params"]["message"])

    def ask(self, method, **params):
        self.request(method, **params)
        reply = self.reply()
        assert reply["id"] == self.number
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, text="", name="notes.txt", language="text"):
        return Text(self, f"file:///writing/{name}", language, text)

    def close(self):
        """Returns the exit status."""
        if self.process.returncode is None:
            self.ask("shutdown")
            self.send({"jsonrpc": "2.0", "method": "exit"})
            assert self.process.communicate()[0] == b""
        return self.process.returncode


class Text:
    def __init__(self, client, uri, language, text):
        self.client, self.id, self.text, self.cursor = client, {"uri": uri}, text, len(text)
        self.version = 0
        item = {"uri": uri, "languageId": language, "version": 0, "text": text}
        client.notify("textDocument/didOpen", textDocument=item)

    def position(self, offset):
        codec, unit = UNITS[self.client.encoding]
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        return {
            "line": self.text.count("\n", 0, offset),
            "character": len(line.encode(codec)) // unit,
        }

    def offset(self, position):
        codec, unit = UNITS[self.client.encoding]
        rest = self.text.split("\n", position["line"])[-1]
        before = rest.encode(codec)[: position["character"] * unit].decode(codec)
        return len(self.text) - len(rest) + len(before)

    def range(self, start, end):
        return {"start": self.position(start), "end": self.position(end)}

    def change(self, start, end, text):
        """Edits the editor's copy, and returns the event to `send`."""
        event = {"range": self.range(start, end), "text": text}
        self.text, self.cursor = self.text[:start] + text + self.text[end:], start + len(text)
        return event

    def send(self, *events):
        self.version += 1
        named = self.id | {"version": self.version}
        self.client.notify("textDocument/didChange", textDocument=named, contentChanges=events)

    def replace(self, start, end, text):
        self.send(self.change(start, end, text))

    def paste(self, text):
        self.replace(self.cursor, self.cursor, text)

    def type(self, keys):
        """In one batch, as an editor sends what was typed since its last message."""
        self.send(*[self.change(self.cursor, self.cursor, key) for key in keys])

    def save(self):
        self.client.notify("textDocument/didSave", textDocument=self.id)

    def ask(self, method, offset=None):
        position = self.position(self.cursor if offset is None else offset)
        place = {"textDocument": self.id, "position": position, "context": {"triggerKind": 1}}
        return self.client.ask(f"textDocument/{method}", **place)

    def items(self, offset=None):
        return self.ask("completion", offset)["items"]

    def labels(self, offset=None):
        return [item["label"] for item in self.items(offset)]

    def accept(self, item):
        edit = item["textEdit"]
        self.replace(
            *(self.offset(edit["range"][end]) for end in ("start", "end")), edit["newText"]
        )
