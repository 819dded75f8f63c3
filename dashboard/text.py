"""Keeps users' text from being read as Markdown."""

import re


def literal(text: str) -> str:
    """Escape all punctuation. The word joiner stops addresses, emoji codes and arrows from being rewritten."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: ("\u2060\\" if mark[0] in ":@.-=>" else "\\") + mark[0], text)
