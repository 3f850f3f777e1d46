# Two readroom processes, PostgreSQL, Redis and nginx. docs/deployment.md says how to use it.
x-readroom: &readroom
  build: ..
  restart: unless-stopped
  env_file: .env # for any further READROOM_ settings
  environment:
    READROOM_PUBLIC_URL: ${PUBLIC_URL:?set it to https://readroom.example.edu}
    READROOM_SECRET_KEY: ${SECRET_KEY:?set it to 32 random characters or more}
    READROOM_DATABASE_URL: postgresql://readroom@postgres/readroom
    PGPASSWORD: ${DATABASE_PASSWORD:?set it}
    READROOM_REDIS_URL: redis://redis
    READROOM_PROXIES: "1"
  volumes:
    - data:/data # shared, for the models that an admin adds
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  readroom-1: *readroom
  readroom-2: *readroom

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: readroom
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, readroom]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # Names and answers pass through it, so nothing may reach its disk.
    command: [redis-server, --save, "", --appendonly, "no"]

  nginx:
    image: nginx:stable
    restart: unless-stopped
    ports: ["443:443"]
    ulimits:
      nofile: 65536
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
      - ${CERTIFICATE:?set it to fullchain.pem}:/tls/fullchain.pem:ro
      - ${CERTIFICATE_KEY:?set it to privkey.pem}:/tls/privkey.pem:ro
    depends_on: # it looks their addresses up only when it starts
      readroom-1: { condition: service_started, restart: true }
      readroom-2: { condition: service_started, restart: true }

volumes:
  data:
  postgres:
