"""Forms that take files, which are far larger than any other form may be."""

from collections.abc import Callable

from flask import Flask, current_app, request
from werkzeug.datastructures import FileStorage

from readroom.accounts.access import View, current_sign_in
from readroom.errors import ReadroomError

FORM_BYTES = 2**20  # room for the rest of the form, and for a reader to say "too large" itself


def takes_files(most_mb: int, admins_only: bool = False) -> Callable[[View], View]:
    def mark(view: View) -> View:
        view.uploads = most_mb, admins_only  # type: ignore[attr-defined]
        return view

    return mark


def upload_limit_mb() -> int | None:
    """For this view, and whoever is asking."""
    view = current_app.view_functions.get(request.endpoint or "")
    most_mb, admins_only = getattr(view, "uploads", (None, False))
    sign_in = most_mb and current_sign_in()
    return most_mb if sign_in and (sign_in.user.is_admin or not admins_only) else None


def allow_uploads(app: Flask) -> None:
    # A preprocessor, because the CSRF check reads the form before any `before_request` of ours.
    @app.url_value_preprocessor
    def raise_the_limit(_endpoint: str | None, _values: object) -> None:
        if most_mb := upload_limit_mb():
            request.max_content_length = request.max_form_memory_size = most_mb * 2**20 + FORM_BYTES


def uploaded(field: str, what: str) -> FileStorage:
    if not (file := request.files.get(field)):
        raise ReadroomError(f"Choose {what}.")
    return file
