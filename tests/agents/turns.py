"""Ways for a test to look at the scripted model's turns."""

from tests.agents.person import PATIENCE
from tests.harness import until


def asked(model, trigger):
    """The requests whose prompt holds the trigger."""
    return [request for request in model.requests if trigger in request.prompt]


def wait_asked(model, trigger, step=0):
    """The first of those that follows `step` tool calls."""
    return until(
        lambda: next((r for r in asked(model, trigger) if r.step == step), None),
        f"request {step} of the turn {trigger!r}",
        PATIENCE,
    )


def turns_of(model, opening):
    """The requests of the one conversation that began with this prompt, woken turns included."""
    return [request for request in model.requests if opening in request.text]
