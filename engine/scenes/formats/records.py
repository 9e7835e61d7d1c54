"""What the JSON of every scene format has in common."""


def without_nulls(record: object) -> object:
    """Exporters write null for what is absent."""
    return {key: value for key, value in record.items() if value is not None} if isinstance(record, dict) else record
