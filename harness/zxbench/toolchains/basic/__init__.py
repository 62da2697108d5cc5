"""Sinclair BASIC, from text to the bytes that the ROM stores, and back."""

from zxbench.toolchains.basic.lister import list_program
from zxbench.toolchains.basic.tokeniser import tokenise, tokenise_command, tokenise_text

__all__ = ["list_program", "tokenise", "tokenise_command", "tokenise_text"]
