"""What people, mail and editors do to a sealed text."""


def _every(width, text, between):
    return between.join(text[at : at + width] for at in range(0, len(text), width))


COPIES = {
    "as it is": lambda text: text,
    "signed": lambda text: f"Mine: {text} [[User:Ann|Ann]] 01:36, 25 December 2026 (UTC)",
    "a group a line": lambda text: text.replace(" ", "\r\n"),
    "broken anywhere": lambda text: _every(5, text, "\n"),
    "indented": lambda text: ":: " + _every(40, text, "\n:: "),
    "quoted in mail": lambda text: "> " + _every(70, text, "\n> "),
    "with br": lambda text: _every(30, text, "<br />\n"),
    "in nowiki": lambda text: f'<code style="color:red"><nowiki>{text}</nowiki></code>',
    "in bold": lambda text: f"'''{text}'''",
    "hard spaces": lambda text: text.replace(" ", "&nbsp;", 3).replace(" ", "\xa0"),
    "unseen marks": lambda text: _every(9, text, "\u200b\xad"),
    "no spaces": lambda text: text.replace(" ", ""),
    "capitals": str.upper,
    "small letters": str.lower,
}
