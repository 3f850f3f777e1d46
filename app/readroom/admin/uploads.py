"""Forms that take files, which are far larger than any other form may be."""

from flask import Blueprint, request
from werkzeug.datastructures import FileStorage

from readroom.accounts.access import current_sign_in
from readroom.errors import ReadroomError


def allow_uploads(blueprint: Blueprint, most_mb: int) -> None:
    # A preprocessor, because the CSRF check reads the form before any `before_request` of ours.
    @blueprint.url_value_preprocessor
    def raise_the_limit(_endpoint: str | None, _values: object) -> None:
        if (sign_in := current_sign_in()) and sign_in.user.is_admin:
            request.max_content_length = (most_mb + 1) * 2**20


def uploaded(field: str, what: str) -> FileStorage:
    if not (file := request.files.get(field)):
        raise ReadroomError(f"Choose {what}.")
    return file
