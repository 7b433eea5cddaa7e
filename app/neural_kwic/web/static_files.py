"""Scripts and styles, at an address that changes when they do, so that browsers can keep them."""

import hashlib
import mimetypes

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from neural_kwic.resources import resource_folder

STATIC_PREFIX = "/assets-"


def mount_static_files(app: FastAPI) -> None:
    folder, digest = resource_folder("static"), hashlib.sha256()
    for path in sorted(folder.rglob("*.*")):
        digest.update(path.read_bytes())
    # Some Windows registries call .js plain text, and browsers then refuse the modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount(STATIC_PREFIX + digest.hexdigest()[:12], StaticFiles(directory=folder), name="static")
