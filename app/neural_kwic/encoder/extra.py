"""The `teacher` extra: torch and transformers, which serving does without."""

from importlib.util import find_spec
from pathlib import Path

from neural_kwic.errors import UserError

_INSTALL = 'pip install ".[teacher]"'


def has_teacher_extra() -> bool:
    """Cheap: it imports neither library."""
    return all(map(find_spec, ("torch", "transformers")))


def require_teacher() -> None:
    if not has_teacher_extra():
        raise UserError(
            f"This needs the teacher extra. In Neural KWIC's folder run: {_INSTALL}",
            f"この機能には追加パッケージ teacher が必要です。Neural KWIC のフォルダで次を実行してください: {_INSTALL}",
        )


def is_downloaded(teacher: str) -> bool:
    """Whether it is a folder, or in Hugging Face's cache. Its weights are fetched last."""
    from huggingface_hub import try_to_load_from_cache

    return Path(teacher).is_dir() or any(
        isinstance(try_to_load_from_cache(teacher, file + index), str)
        for file in ("model.safetensors", "pytorch_model.bin")
        for index in ("", ".index.json")
    )
