"""Conversations between projects: approved by the person, on one subject, within a budget."""

from canvas.base.errors import CanvasError
from canvas.protocol import operations as op
from canvas.protocol.operations import Result
from canvas.store.tables import Agent, Approval, Conversation, Message, Statement
from canvas.team import answers, approvals, context, messages, names, wording
from canvas.team.authority import Standing
from canvas.team.effects import Withdraw
from canvas.team.ledger import Ledger
from canvas.team.queues import free

_CROSSES = ("fact", "agreement")
_LONGEST_SUBJECT = 200


def of(ledger: Ledger, agent: Agent) -> list[Conversation]:
    return [c for c in ledger.conversations.values() if agent.id in (c.agent_id, c.partner_id)]


def sides(ledger: Ledger, conversation: Conversation) -> list[Agent]:
    found = (ledger.agent(conversation.agent_id), ledger.agent(conversation.partner_id))
    return [agent for agent in found if agent]


def _other(ledger: Ledger, conversation: Conversation, agent: Agent) -> Agent:
    return next(side for side in sides(ledger, conversation) if side is not agent)


def _address(ledger: Ledger, agent: Agent) -> str:
    return f"{agent.name}@{ledger.projects[agent.project_id].name}"


def _check_subject(subject: str) -> None:
    if len(subject) > _LONGEST_SUBJECT:
        raise CanvasError(f"a subject is limited to {_LONGEST_SUBJECT} characters")


def _question(ledger: Ledger, agent: Agent, approval: Approval, kind: str, to: str) -> Message:
    """Put something to the person. The agent waits for it as it would for a task."""
    approvals.check_room(ledger, agent)
    message = _from(agent, kind, approval.text, to)
    messages.expect(ledger, agent, message, messages.next_batch(ledger))
    approvals.ask(ledger, agent, approval, [ledger.post(message, "pending")])
    return message


def _from(agent: Agent, kind: str, text: str, to: str) -> Message:
    return Message(
        project_id=agent.project_id,
        kind=kind,
        text=text,
        origin_id=agent.id,
        sender_id=agent.id,
        sender=agent.name,
        recipient=to,
    )


def _pending(agent: Agent, text: str, conversation: int | None = None) -> Result:
    then = "End your turn: you will be woken" if agent.has_turns else "`canvas wait` returns"
    data = {"conversation": conversation, "status": "pending"}
    return Result(f"{text}. {then} with the answer.", data)


def ask_person(
    ledger: Ledger, standing: Standing, operation: op.AskPerson, subject: str = ""
) -> Result:
    agent = standing.agent("ask the person")
    messages.check_text(operation.question, "question")
    approval = Approval(
        kind="question", agent_id=agent.id, subject=subject, text=operation.question
    )
    message = _question(ledger, agent, approval, "question", "you")
    message.header = f"the person's answer to your question {wording.quoted(message.text, 80)}"
    ledger.write(agent.project_id, agent.id, "sent", "→ you (question)", message.text)
    why = "That is for the person to decide, so it did not cross: they" if subject else "The person"
    return _pending(agent, f"{why} will see the question")


def ask_project(ledger: Ledger, standing: Standing, operation: op.AskProject) -> Result:
    agent = standing.agent("ask another project")
    messages.check_text(operation.text)
    messages.check_text(operation.subject, "subject")
    _check_subject(operation.subject)
    project = names.find_project(ledger, operation.project)
    if project.id == agent.project_id:
        raise CanvasError(f"{project.name} is your own project; send a message instead")
    if operation.topic not in _CROSSES:
        subject = f"{operation.topic}, meant for {project.name}: {operation.subject}"
        return ask_person(ledger, standing, op.AskPerson(operation.text), subject)
    partner = names.lookup(ledger, project, operation.agent) if operation.agent else None
    if operation.agent and not partner:
        raise CanvasError(f"{project.name} has no such agent; name none, and the person picks one")
    for line in of(ledger, agent):
        other = _other(ledger, line, agent)
        same = names.normal(line.subject) == names.normal(operation.subject)
        usable = same or (line.by_person and line.used < line.budget)
        if usable and other.project_id == project.id and partner in (None, other):
            line.subject = line.subject or operation.subject
            return _speak(ledger, line, agent, operation.topic, operation.text, True)
    if project.id in agent.refused:
        raise CanvasError(f"the person has refused that: go on without asking {project.name}")
    conversation = Conversation(
        subject=operation.subject,
        agent_id=agent.id,
        agent=agent.name,
        project_id=agent.project_id,
        partner_id=partner.id if partner else None,
        partner_project_id=project.id,
    )
    ledger.add(conversation)
    approval = Approval(
        kind="conversation",
        agent_id=agent.id,
        subject=operation.subject,
        text=operation.text,
        conversation_id=conversation.id,
    )
    message = _question(ledger, agent, approval, "ask", project.name)
    message.conversation_id, message.topic = conversation.id, operation.topic
    ledger.note(agent, f"asks to talk to {project.name} about {operation.subject}")
    return _pending(agent, f"Conversation {conversation.id} waits for approval", conversation.id)


def begin(ledger: Ledger, conversation: Conversation, partner: Agent) -> None:
    conversation.status = "open"
    conversation.partner_id, conversation.partner = partner.id, partner.name
    conversation.budget = ledger.world.settings().conversation_budget
    ledger.conversations[conversation.id] = conversation
    for side in sides(ledger, conversation):
        ledger.touch(side)


def cross(ledger: Ledger, conversation: Conversation, speaker: Agent, message: Message) -> None:
    """Spend one message of the budget on this one, and address it to the other side."""
    listener = _other(ledger, conversation, speaker)
    conversation.used += 1
    statement = Statement(
        conversation_id=conversation.id,
        project_id=speaker.project_id,
        agent=speaker.name,
        topic=message.topic,
        text=message.text,
        time=ledger.now,
    )
    ledger.add(statement)
    message.conversation_id, message.recipient_id = conversation.id, listener.id
    message.sender, message.recipient = _address(ledger, speaker), _address(ledger, listener)
    message.header = wording.crossing(conversation, message.sender, message.topic, message.expected)
    heading = f"→ {message.recipient} ({message.topic})"
    ledger.write(speaker.project_id, speaker.id, "sent", heading, message.text)
    ledger.touch(speaker)
    ledger.touch(listener)


def _asks(ledger: Ledger, conversation: Conversation) -> list[Message]:
    """Its messages that are still owed an answer."""
    return [
        message
        for side in (conversation.agent_id, conversation.partner_id)
        for message in ledger.expected[side].values()
        if message.kind == "ask"
        and message.conversation_id == conversation.id
        and ledger.task(message.id)
    ]


def _speak(
    ledger: Ledger, conversation: Conversation, agent: Agent, topic: str, text: str, asks: bool
) -> Result:
    if conversation.used >= conversation.budget:
        raise CanvasError(
            f"conversation {conversation.id} has used its budget of {conversation.budget}; "
            "if something is still missing, ask the person for more (ask_more, or `canvas more`)"
        )
    listener = _other(ledger, conversation, agent)
    if asks and listener.phase in ("dismissed", "exited"):
        raise CanvasError(f"{_address(ledger, listener)} is not active, so it cannot answer")
    if why := messages.obstacle(ledger, listener, "info"):
        raise CanvasError(f"{_address(ledger, listener)}: {why}")
    owed = [m for m in _asks(ledger, conversation) if m.id in ledger.running[agent.id]]
    owed = [ask for ask in owed if ask.status == "running"]
    message = _from(agent, "ask" if asks else "info", text, "")
    message.topic = topic
    if asks:
        messages.expect(ledger, agent, message, messages.next_batch(ledger))
    cross(ledger, conversation, agent, message)
    # An answer travels in the wake of the side that waits for it, not in a message of its own.
    ledger.post(message, "queued" if not owed else "running" if asks else "delivered")
    message.owed_since = message.id
    for ask in owed:
        ask.header = message.header
        answers.finish(
            ledger, ask, text if ask is owed[-1] else "(answered with your later message)"
        )
    left = conversation.budget - conversation.used
    budget = f"messages left: {left}" if left else "that was its last message, so it has stopped"
    sent = f"Sent to {message.recipient} in conversation {conversation.id}; {budget}"
    text = _pending(agent, sent).text if asks else f"{sent}."
    return Result(text, {"conversation": conversation.id, "status": "sent", "left": left})


def _mine(ledger: Ledger, agent: Agent, number: int) -> Conversation:
    for conversation in of(ledger, agent):
        if conversation.id == number:
            return conversation
    if any(
        a.conversation_id == number and a.agent_id == agent.id for a in ledger.approvals.values()
    ):
        raise CanvasError(f"conversation {number} is still waiting for the person's approval")
    raise CanvasError(f"{agent.name} has no open conversation {number}")


def reply(ledger: Ledger, standing: Standing, operation: op.Reply) -> Result:
    agent = standing.agent("reply")
    conversation = _mine(ledger, agent, operation.conversation)
    messages.check_text(operation.text)
    if operation.topic not in _CROSSES:
        subject = f"{operation.topic}, in the conversation about {conversation.subject}"
        return ask_person(ledger, standing, op.AskPerson(operation.text), subject)
    asks = operation.expects_answer or conversation.used == 0
    return _speak(ledger, conversation, agent, operation.topic, operation.text, asks)


def ask_more(ledger: Ledger, standing: Standing, operation: op.AskMore) -> Result:
    agent = standing.agent("ask for more messages")
    conversation = _mine(ledger, agent, operation.conversation)
    messages.check_text(operation.missing, "account of what is missing")
    if any(approval.conversation_id == conversation.id for approval in ledger.approvals.values()):
        raise CanvasError("the person has been asked for more messages already")
    approval = Approval(
        kind="more",
        agent_id=agent.id,
        subject=conversation.subject,
        text=operation.missing,
        conversation_id=conversation.id,
    )
    message = _question(ledger, agent, approval, "question", "you")
    message.header = f"the person's decision on more messages for conversation {conversation.id}"
    return _pending(agent, "The person will decide on more messages", conversation.id)


def let(ledger: Ledger, standing: Standing, operation: op.Let) -> Result:
    agent = names.find(ledger, standing.project, operation.agent)
    partner = names.find_elsewhere(ledger, standing.project, operation.project, operation.partner)
    _check_subject(operation.subject)
    conversation = Conversation(
        subject=operation.subject,
        by_person=True,
        agent_id=agent.id,
        agent=agent.name,
        project_id=agent.project_id,
        partner_project_id=partner.project_id,
    )
    begin(ledger, ledger.add(conversation), partner)
    about = f" about {wording.quoted(operation.subject)}" if operation.subject else ""
    terms = f"conversation {conversation.id}{about}, with {conversation.budget} messages in all"
    for side, other in ((agent, partner), (partner, agent)):
        where = ledger.projects[other.project_id].name
        news = f"The person lets you talk to {other.name} of the project {where}: {terms}."
        context.tell(ledger, side, f"{news} Start with ask_project when you need to.")
    text = f"{agent.name} may talk to {_address(ledger, partner)}: {terms}"
    return Result(text, {"conversation": conversation.id, "status": "open"})


def close_by_person(ledger: Ledger, standing: Standing, operation: op.CloseConversation) -> Result:
    if not (conversation := ledger.conversations.get(operation.conversation)):
        raise CanvasError(f"there is no open conversation {operation.conversation}")
    close(ledger, conversation, "the person closed it")
    return Result(f"closed conversation {conversation.id}")


def close(ledger: Ledger, conversation: Conversation, why: str) -> None:
    """A side that waits is woken with the news; any other gets it as info."""
    news = f"conversation {conversation.id} is closed: {why}"
    woken: set[int | None] = set()
    for ask in _asks(ledger, conversation):
        if ask.status == "sent":
            ledger.effects.append(Withdraw(ask.id))
            free(ledger, ask)
        answers.fail(ledger, ask, news, "cancelled")
        woken.add(ask.sender_id)
    for approval in list(ledger.approvals.values()):
        if approval.conversation_id == conversation.id:
            approvals.withdraw(ledger, approval, news)
            woken.add(approval.agent_id)
    conversation.status = "closed"
    del ledger.conversations[conversation.id]
    for side in sides(ledger, conversation):
        ledger.touch(side)
        if side.id not in woken:
            context.tell(ledger, side, news)


def chase_answers(ledger: Ledger, agent: Agent) -> None:
    """An agent CLI that owes an answer and has gone idle is reminded once, then given up on."""
    if not agent.has_turns or agent.id in ledger.turns or agent.current_id or agent.paused_id:
        return
    for ask in [m for m in ledger.running[agent.id].values() if m.kind == "ask"]:
        # Only what it has asked for since can be on the way to this answer. Counting older
        # waits would let two agents wait for each other.
        waits = answers.awaited_by(ledger, agent)
        if any(m.kind == "wake" or m.id > ask.owed_since for m in waits):
            continue
        conversation = ledger.conversations[ask.conversation_id or 0]
        if conversation.used >= conversation.budget:
            answers.fail(ledger, ask, "the budget is used up")
        elif ask.reminded:
            answers.fail(ledger, ask, f"{ask.recipient} did not answer, even after a reminder")
        else:
            ask.reminded = True
            reminder = (
                f"{ask.sender} still waits for your answer in conversation {conversation.id} "
                f"about {wording.quoted(conversation.subject)}. Call reply, if only to say that "
                "you cannot help"
            )
            answers.wake(ledger, agent, wording.fenced(reminder, ""), None)
