"""`--wait` and `canvas wait`: a command collects the answers, in place of a response or wake."""

from canvas.base.errors import CanvasError
from canvas.protocol import operations as op
from canvas.protocol.operations import Result
from canvas.protocol.views import Response
from canvas.store.tables import Message
from canvas.team import answers, authority, context, messages, wording
from canvas.team.effects import Caller
from canvas.team.ledger import FINISHED, Ledger


def begin(
    ledger: Ledger, caller: Caller, operation: op.Send | op.Wait, claimed: list[int]
) -> tuple[int | None, Result]:
    """Send, or take over the agent's open requests. Gives the agent that waits, and the sending.

    `claimed` gets the messages to wait for.
    """
    standing = authority.stand(ledger, caller, operation)
    if isinstance(operation, op.Send):
        sending = messages.send(ledger, standing, operation)
        numbers = sending.data.messages if operation.kind == "request" else []
    else:
        sending, agent = Result(), standing.agent("wait")
        mine = [m for m in ledger.expected[agent.id].values() if m.origin_id == agent.id]
        numbers = [message.id for message in mine if not message.awaited]
    if holder := _holder(ledger, caller):
        _refuse_circle(ledger, holder, numbers)
        ledger.held_up |= dict.fromkeys(numbers, holder)
    for number in numbers:
        ledger.messages[number].awaited = True
    claimed += numbers
    return standing.at_id, sending


def _holder(ledger: Ledger, caller: Caller) -> int | None:
    """The agent whose queue cannot move on before the calling command has ended."""
    if caller.line is None:
        return caller.origin
    return next((a.id for a in ledger.agents.values() if a.current_id == caller.line), None)


def _refuse_circle(ledger: Ledger, holder: int, numbers: list[int]) -> None:
    stuck, count = {holder}, 0
    while len(stuck) > count:
        count = len(stuck)
        stuck |= {
            agent
            for number, agent in ledger.held_up.items()
            if (task := ledger.task(number)) and task.recipient_id in stuck
        }
    for number in numbers:
        if (task := ledger.task(number)) and task.recipient_id in stuck:
            raise CanvasError(
                f"this would wait on itself: {task.recipient} cannot answer before this command "
                "has ended"
            )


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
        ledger.held_up.pop(number, None)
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
