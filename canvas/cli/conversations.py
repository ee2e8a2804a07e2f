"""Conversations between projects, and the questions that wait for the person."""

from typing import get_args

import click

from canvas.cli.door import NUMBER, door
from canvas.cli.names import AGENT
from canvas.cli.words import WithText, text_argument
from canvas.commands.grammar import parse
from canvas.commands.table import COMMANDS
from canvas.protocol import operations as op

_topic = click.option(
    "--topic",
    type=click.Choice(get_args(op.Topic), case_sensitive=False),
    required=True,
    help="A fact or an agreement crosses. The others go to the person as a question.",
)
_conversation = click.argument("conversation", type=NUMBER, metavar="ID")
_approval = click.argument("approval", type=NUMBER, metavar="ID")


@door
@click.command(cls=WithText)
@click.argument("project")
@text_argument()
@click.option("--agent", metavar="A", help="Whom to ask there. Without it, the person picks.")
@click.option("--subject", required=True, metavar="S", help="What the conversation is about.")
@_topic
def ask(project: str, text: str, agent: str | None, subject: str, topic: op.Topic) -> op.AskProject:
    """Ask an agent of another project, once the person allows it."""
    return op.AskProject(project, subject, topic, text, agent)


@door
@click.command(cls=WithText)
@_conversation
@text_argument()
@_topic
@click.option("--expects-answer", is_flag=True, help="The other side then owes an answer.")
def reply(conversation: int, text: str, topic: op.Topic, expects_answer: bool) -> op.Reply:
    """Continue a conversation."""
    return op.Reply(conversation, topic, text, expects_answer)


@door
@click.command(cls=WithText)
@_conversation
@text_argument("missing")
def more(conversation: int, missing: str) -> op.AskMore:
    """Ask the person for more messages, saying what is missing."""
    return op.AskMore(conversation, missing)


@door
@click.command("ask-person", cls=WithText)
@text_argument("question")
def ask_person(question: str) -> op.AskPerson:
    """Put a question to the person."""
    return op.AskPerson(question)


@door
@click.command(cls=WithText)
@text_argument("sentence")
def let(sentence: str) -> op.Let:
    """Open a conversation with another project.

    For example: canvas let tristan talk to ares on the backend about the order payload
    """
    operation = parse(f"let {sentence}", is_agent=lambda name: True)
    if not isinstance(operation, op.Let):
        raise click.UsageError(f"write it as: canvas {COMMANDS['let'].usage}")
    return operation


@door
@click.command()
@click.option("--close", type=NUMBER, metavar="ID", help="Close this one.")
def conversations(close: int | None) -> op.Conversations | op.CloseConversation:
    """Show the project's conversations, or close one."""
    return op.Conversations() if close is None else op.CloseConversation(close)


@door
@click.command()
def approvals() -> op.Approvals:
    """List the questions that wait for you, in every project."""
    return op.Approvals()


@door
@click.command()
@_approval
@click.option("--always", is_flag=True, help="Allow that agent's later ones of this kind too.")
@click.option("--agent", metavar="A", help="Who is to answer, if the asker named nobody.")
@click.option("--answer", default="", metavar="TEXT", help="Your answer to a question.")
def allow(approval: int, always: bool, agent: str | None, answer: str) -> op.Decide:
    """Allow what an agent asked for, or answer its question."""
    return op.Decide(approval, True, always, agent, answer)


@door
@click.command()
@_approval
def refuse(approval: int) -> op.Decide:
    """Refuse what an agent asked for."""
    return op.Decide(approval, False)


@door
@click.command()
@click.argument("agent", type=AGENT)
def revoke(agent: str) -> op.Revoke:
    """Take back an Always, so that the agent has to ask again."""
    return op.Revoke(agent)
