"""Routes that list the models and embed lines with them."""

from fastapi import APIRouter
from pydantic import Field

from neural_kwic.services import embeddings, models
from neural_kwic.services.options import MapOptions
from neural_kwic.services.schema import Schema
from neural_kwic.web.dependencies import CurrentWorkspace

router = APIRouter(tags=["models"])


class EmbeddingRequest(Schema):
    lines: list[embeddings.PlainLine] = Field(max_length=100_000)
    model: str = "default"
    refine: bool = False
    hide_key: bool = False


class EmbeddingReply(Schema):
    embeddings: list[list[float]]


@router.get("/models")
def list_models(workspace: CurrentWorkspace) -> list[models.ModelInfo]:
    return models.list_models(workspace.settings)


@router.post("/embeddings")
def embed_lines(workspace: CurrentWorkspace, request: EmbeddingRequest) -> EmbeddingReply:
    """One vector for each line, as the model gives it. Nothing is stored."""
    model = models.find_model(request.model, workspace.settings)
    if request.refine:
        models.require_teacher_of(model, workspace.owner_id)
    options = MapOptions(**request.model_dump(exclude={"lines"}))
    vectors = embeddings.embed_lines(model, embeddings.lines_table(request.lines), options)
    return EmbeddingReply(embeddings=vectors.astype(float).round(7).tolist())
