FROM python:3.11-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends nodejs npm
WORKDIR /src
COPY . .
RUN python -m venv /opt/readroom && /opt/readroom/bin/pip install --no-cache-dir -r requirements.txt

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home readroom && install -d -o readroom -m 700 /data
COPY --from=build /opt/readroom /opt/readroom
WORKDIR /srv
COPY wsgi.py .
ENV PATH=/opt/readroom/bin:$PATH READROOM_DATA_DIR=/data PORT=8000 PYTHONUNBUFFERED=1
USER readroom
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import os, urllib.request; urllib.request.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/healthz', timeout=5)"]
# With PORT set, gunicorn listens on it at every address.
CMD ["gunicorn", "-c", "python:readroom.gunicorn_config", "wsgi:app"]
