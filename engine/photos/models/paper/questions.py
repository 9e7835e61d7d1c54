"""The paper's way of asking: one instruction per task, a short answer, and a strict match."""

from engine.photos.labels import AA, CO, FACES, GC, SL, TASKS, Labels, answer_text, readable

MARKER = "Answer:"
ANSWER_TOKENS = 20
REASONING_TOKENS = 120


def instruction(task: str, reasoning: bool = False) -> str:
    about = TASKS[task]
    choices = "\n".join(f"{value}: {meaning}" for value, meaning in about.values.items())
    form = f"the codes as {answer_text(dict.fromkeys(FACES, 'N'))}" if task == GC else "one label from before a colon"
    ending = f'Say what you see, then write "{MARKER}" and {form}.' if reasoning else f"Reply with only {form}."
    return f"Task: {about.title.lower()} of this lodging photo. {about.definition}\n{choices}\n{ending}"


def pairs(labels: Labels, reasoning: bool = False) -> list[tuple[str, str]]:
    """(instruction, reply) for each task that applies."""
    return [(instruction(task, reasoning), _reply(task, labels, reasoning)) for task in labels.tasks]


def final_answer(reply: str, reasoning: bool = False) -> str:
    """Only capitals, outer spaces and a closing full stop are forgiven."""
    answer = reply.rpartition(MARKER)[2] if reasoning else reply
    return answer.strip().removesuffix(".").lower()


def _reply(task: str, labels: Labels, reasoning: bool) -> str:
    answer = answer_text(labels[task])
    return f"{_reason(task, labels)} {MARKER} {answer}" if reasoning else answer


def _reason(task: str, labels: Labels) -> str:
    if task == SL and labels.planes:
        return "Planes in view: " + ", ".join(f"{plane} {int(count)}" for plane, count in labels.planes) + "."
    if task == AA and labels.components:
        return f"I can see {', '.join(labels.components)}."
    if task == CO and labels.openness_percent is not None:
        return f"Surroundings take about {labels.openness_percent}% of the picture."
    return f"I can see: {readable(labels[task]) if task == GC else TASKS[task].values[labels[task]]}."
