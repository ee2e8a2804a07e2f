"""`--wait` and `canvas wait`: a command collects the answers, in place of a response or wake."""

from canvas.protocol import operations as op
from canvas.protocol.operations import Result
from canvas.protocol.views import Response
from canvas.store.tables import Message
from canvas.team import answers, context, messages, wording
from canvas.team.authority import Standing
from canvas.team.ledger import FINISHED, Ledger


def begin(
    ledger: Ledger, standing: Standing, operation: op.Send | op.Wait, claimed: list[int]
) -> Result:
    """Send, or take over the agent's open requests. `claimed` gets the messages to wait for."""
    if isinstance(operation, op.Send):
        sent = messages.send(ledger, standing, operation)
        claimed += sent.data.messages if operation.kind == "request" else []
        return sent
    agent = standing.agent("wait")
    for message in ledger.expected[agent.id].values():
        if message.origin_id == agent.id and not message.awaited:
            message.awaited = True
            claimed.append(message.id)
    return Result()


def collect(
    ledger: Ledger, claimed: list[int], agent_id: int | None, last: bool
) -> tuple[list[Response], str]:
    """The answers with, for an agent, all else that it has not seen; and what is still missing.

    Nothing is taken while something is missing, unless this is the `last` look.
    """
    awaited = [ledger.messages[number] for number in claimed if number in ledger.messages]
    missing = ", ".join(message.recipient for message in awaited if message.status not in FINISHED)
    if missing and not last:
        return [], missing
    found = _unseen(ledger, agent_id) if agent_id else []
    for message in awaited:
        if message.status in FINISHED:
            answers.show(ledger, message)
            ledger.collect(message)
            found.append(_response(message))
    return found, missing or ("" if found or claimed else "a message")


def _response(m: Message) -> Response:
    return Response(m.recipient, m.outcome, m.answer, m.exit_status, m.conversation_id)


def release(ledger: Ledger, claimed: list[int]) -> None:
    """The command has gone, so the answers that it did not take go their usual way."""
    for number in claimed:
        if (message := ledger.messages.get(number)) and message.awaited:
            message.awaited = False
            if message.status in FINISHED:
                answers.route(ledger, message)


def _unseen(ledger: Ledger, agent_id: int) -> list[Response]:
    """A script waits from inside a request that holds the queue, so this reaches past that."""
    if (agent := ledger.agent(agent_id)) and not ledger.projects[agent.project_id].halted:
        for message in list(ledger.queues[agent_id].values()):
            if context.is_passive(agent, message):
                context.absorb(ledger, agent, message)
    if entries := context.unseen(ledger, agent_id):
        context.seen(ledger, agent_id, entries[-1].id)
    return [
        Response(e.peer or "", e.outcome, e.text, e.exit_status, e.conversation_id) for e in entries
    ]


def result(responses: list[Response], errors: list[str], data: object) -> Result:
    if failed := [response.agent for response in responses if response.status == "failed"]:
        errors = [*errors, f"failed: {', '.join(failed)}"]
    text = "\n\n".join(map(wording.printed, responses))
    return Result(text, data, "\n".join(filter(None, errors)))
