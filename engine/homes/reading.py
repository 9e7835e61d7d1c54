"""What a model found in a listing's text when it was indexed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """`sentence` says that the home has `subject` or, if not `present`, that it lacks it."""

    subject: str
    present: bool
    sentence: str


@dataclass(frozen=True)
class Reading:
    """`key` is a digest of the text and of how it was read. Indexing keeps a reading, so compare it before use."""

    key: str
    findings: tuple[Finding, ...] = ()
