"""Info and responses: into the transcript, and from there to the model or a waiting command."""

from sqlalchemy import text, update
from sqlmodel import col, select

from canvas.protocol.program import Context
from canvas.store.tables import Agent, Entry, Message
from canvas.team import wording
from canvas.team.effects import Arrived, Inform
from canvas.team.ledger import Ledger


def tell(ledger: Ledger, agent: Agent, news: str) -> None:
    """Info from Canvas itself."""
    message = Message(
        project_id=agent.project_id,
        kind="info",
        text=news,
        header="info from Canvas itself",
        sender="canvas",
        recipient=agent.name,
        recipient_id=agent.id,
    )
    ledger.post(message, "queued")


def is_passive(agent: Agent, message: Message) -> bool:
    """Whether the message only has to be seen. Nothing from another project runs in a shell."""
    return message.kind in ("info", "response") or (message.kind == "ask" and not agent.has_turns)


def absorb(ledger: Ledger, agent: Agent, message: Message) -> None:
    """Move a passive message from the queue to the transcript and the pending context."""
    if message.kind == "response":
        kind, heading = "response", f"response from {message.sender}"
    else:
        kind, heading = "received", _received(message)
    ledger.write(
        agent.project_id,
        agent.id,
        kind,
        heading,
        message.text,
        peer=message.sender,
        header=message.header,
        outcome=message.outcome or "info",
        exit_status=message.exit_status,
        conversation_id=message.conversation_id,
        pending=True,
    )
    ledger.move(message, "running" if message.kind == "ask" else "delivered")
    ledger.effects += [Inform(agent.id), Arrived(agent.id)]


def note_receipt(ledger: Ledger, agent: Agent, message: Message) -> None:
    """A line has been taken up. Wakes and the bar's own lines show in the terminal instead."""
    if message.kind != "wake" and message.sender_id != agent.id:
        heading, text = _received(message), message.text
        ledger.write(agent.project_id, agent.id, "received", heading, text, peer=message.sender)


def _received(message: Message) -> str:
    if message.conversation_id:
        return f"← {message.sender} (conversation {message.conversation_id})"
    return f"← {message.sender} ({message.kind})"


def unseen(ledger: Ledger, agent_id: int) -> list[Entry]:
    query = select(Entry).where(Entry.agent_id == agent_id, text("pending"))
    return list(ledger.session.exec(query.order_by(col(Entry.id))))


def for_model(ledger: Ledger, agent_id: int, limit: int) -> Context | None:
    """The pending context. Where it is too long, texts are cut and a file has them whole."""
    if not (entries := unseen(ledger, agent_id)):
        return None
    whole = "\n".join(wording.fenced(entry.header, wording.entry_text(entry)) for entry in entries)
    if len(whole) > limit:
        notice = wording.fenced(
            f"{len(entries)} message(s) arrived, too long to show whole here. "
            f"Read them in {ledger.world.keep(whole)} ",
            "",
        )
        parts, room = [notice], limit - len(notice)
        share = max(400, room // len(entries))
        for entry in entries:
            part = wording.fenced(entry.header, wording.entry_text(entry))
            if len(part) >= share:
                keep = max(0, share - len(entry.header) - 60)
                part = wording.fenced(entry.header, entry.text[:keep] + " [… cut]")
            if (room := room - len(part) - 1) < 0:
                break
            parts.append(part)
        whole = "\n".join(parts)
    return Context(whole, entries[-1].id)


def seen(ledger: Ledger, agent_id: int, upto: int) -> None:
    ledger.session.exec(
        update(Entry)
        .where(col(Entry.agent_id) == agent_id, text("pending"), col(Entry.id) <= upto)
        .values(pending=False)
        .execution_options(synchronize_session=False)
    )
