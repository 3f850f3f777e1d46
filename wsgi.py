"""For `gunicorn -c python:readroom.gunicorn_config wsgi:app`."""

from readroom.serving import announced_app

app = announced_app()
