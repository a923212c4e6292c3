# docs/deployment.md says how to make the .env file that this reads.
name: lexweave

x-lexweave: &lexweave
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgresql://lexweave:${POSTGRES_PASSWORD:?Set it in .env}@postgres/lexweave
    REDIS_URL: redis://redis/0
    LEXWEAVE_SECRET_KEY: ${LEXWEAVE_SECRET_KEY:?Set it in .env}
    LEXWEAVE_STORAGE: ${LEXWEAVE_STORAGE:-/store}
  volumes: ["home:/data", "store:/store"]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *lexweave
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  # A worker runs one job at a time, so predictions and imports each have their own.
  serve:
    <<: *lexweave
    command: [worker, --queues, serve]
  work:
    <<: *lexweave
    command: [worker, --queues, work]
  train:
    <<: *lexweave
    command: [worker, --queues, train]
  ask:
    <<: *lexweave
    command: [worker, --queues, ask]
  batch:
    <<: *lexweave
    command: [worker, --queues, batch]

  gpu:
    <<: *lexweave
    profiles: [gpu]
    command: [worker, --queues, gpu]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: lexweave
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    # It would otherwise log a statement that fails, with the facts of a case in it.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, lexweave]
      interval: 5s
      retries: 12

  # Jobs are kept in the database, so this needs no disk.
  redis:
    image: redis:7.0
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  database:
  home:
  store:
