"""What the services' requests and answers have in common."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Moment = Annotated[datetime, AfterValidator(lambda stored: stored.replace(tzinfo=UTC))]


class Schema(BaseModel):
    """A misspelt field is an error, and a field's docstring appears in the OpenAPI docs."""

    model_config = ConfigDict(
        extra="forbid",
        use_attribute_docstrings=True,
        from_attributes=True,
        # JSON allows half of a surrogate pair, which nothing can store or send back. With any
        # constraint on strings, Pydantic refuses it.
        str_min_length=0,
    )


class Message(Schema):
    en: str
    ja: str
