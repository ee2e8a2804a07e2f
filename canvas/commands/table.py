"""The bar's commands. Parsing, completion, help and the palette all read this table."""

from dataclasses import dataclass
from typing import Literal

Argument = Literal[
    "active", "dismissed", "agent", "targets", "kind", "provider", "project", "theme", "layout",
    "key", "text",
]  # fmt: skip
"""What Tab offers there. `agent` is an active or dismissed one, and `text` gets paths."""

LAYOUTS = ("grid", "columns", "rows", "main")


@dataclass(frozen=True)
class Command:
    name: str
    """As it is typed: `msg`, `:spawn`."""
    usage: str
    summary: str
    arguments: tuple[Argument, ...] = ()
    window: bool = False
    """Whether a window carries it out, and not the hub."""

    @property
    def needs_argument(self) -> bool:
        return " " in self.usage and not self.usage.startswith(f"{self.name} [")


def _hub(usage: str, summary: str, *arguments: Argument) -> Command:
    return Command(usage.split()[0], usage, summary, arguments)


def _window(usage: str, summary: str, *arguments: Argument) -> Command:
    return Command(usage.split()[0], usage, summary, arguments, window=True)


COMMANDS: dict[str, Command] = {
    command.name: command
    for command in (
        _hub("msg AGENT info|request|command TEXT", "Message one agent", "active", "kind", "text"),
        _hub(
            "broadcast all|AGENT[,AGENT...] info|request|command TEXT",
            "Message several agents",
            "targets",
            "kind",
            "text",
        ),
        _hub(
            "let AGENT talk to AGENT on [the] PROJECT [about SUBJECT]",
            "Open a conversation with another project",
            "active",
        ),
        _hub(
            ":spawn [NAME] [--provider P] [--model M] [--task TEXT] [--worktree]"
            " [-- PROGRAM ARG...]",
            "Open a new agent",
            "provider",
        ),
        _hub(":dismiss AGENT...", "Close agents' panels; their memory stays", "active"),
        _hub(":recall AGENT", "Bring back a dismissed agent, with its memory", "dismissed"),
        _hub(":forget AGENT", "Delete a dismissed agent's record", "dismissed"),
        _hub(":read AGENT [--screen] [--page N]", "Show an agent's task and work", "agent"),
        _hub(":cast [QUERY]", "List the agents, or find who worked on something", "text"),
        _hub(":diff AGENT", "Show an agent's changes", "agent"),
        _hub(":timeline", "Show who worked and waited when"),
        _hub(":queue [AGENT]", "List unfinished messages", "agent"),
        _hub(":cancel [NUMBER|AGENT]", "Withdraw a message, or an agent's oldest one", "agent"),
        _hub(":wake AGENT", "Give a waiting agent the answers so far", "active"),
        _hub(":halt", "Interrupt every agent of the project and pause delivery"),
        _hub(":resume", "Deliver messages again after :halt"),
        _hub(":approvals", "Show the questions that wait for you"),
        _hub(":revoke AGENT", "Take back an Always, so that the agent has to ask again", "agent"),
        _hub(":conversations [close NUMBER]", "Show or close conversations between projects"),
        _window(":focus AGENT", "Go to an agent's panel", "active"),
        _window(":next", "Go to the next agent or question that needs you"),
        _window(f":layout [{'|'.join(LAYOUTS)}]", "Arrange the panels", "layout"),
        _window(":zoom [AGENT]", "Give one panel the whole window, or undo that", "active"),
        _window(":scroll", "Scroll the focused panel with the keyboard"),
        _window(":find TEXT", "Search the focused panel's scrollback", "text"),
        _window(":transcript", "Expand or shrink the focused panel's transcript"),
        _window(":key KEY", "Send one of the window's own keys to the program", "key"),
        _window(":project [PROJECT]", "Switch to another project", "project"),
        _window(":palette", "Search agents and commands"),
        _window(":theme [THEME]", "Change the colours", "theme"),
        _window(":settings", "Open the settings"),
        _window(":help", "List the keys and commands"),
        _window(":quit", "Close this window; the agents keep running"),
        _hub(":stop", "End every agent of every project, and the hub"),
    )
}
