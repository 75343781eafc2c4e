"""What the encoding that a mail or a web page declares really means."""

# Programs use these labels for more than they say. None leaves the choice to `decode`, which also
# gets a file right that was saved again in another encoding under its old label.
_MEANINGS: dict[str | None, str | None] = {
    **dict.fromkeys(["us-ascii", "unknown-8bit", "utf-8", "utf-16", "iso-8859-1", "windows-1252"]),
    "ks_c_5601-1987": "cp949",
    "euc-kr": "cp949",
    "gb2312": "gbk",
}


def declared_encoding(label: str | None) -> str | None:
    return _MEANINGS.get(label, label)
