# A team's server. Put POSTGRES_PASSWORD and CHARTLIGHT_URL in .env: see docs/running.md.

x-environment: &environment
  DATABASE_URL: postgres://chartlight@postgres/chartlight
  PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
  REDIS_URL: redis://redis:6379/0
  CHARTLIGHT_URL: ${CHARTLIGHT_URL:-http://127.0.0.1:8000}
  CHARTLIGHT_IDLE_MINUTES: ${CHARTLIGHT_IDLE_MINUTES:-}
  CHARTLIGHT_OIDC_ISSUER: ${CHARTLIGHT_OIDC_ISSUER:-}
  CHARTLIGHT_OIDC_CLIENT_ID: ${CHARTLIGHT_OIDC_CLIENT_ID:-}
  CHARTLIGHT_OIDC_CLIENT_SECRET: ${CHARTLIGHT_OIDC_CLIENT_SECRET:-}

services:
  web:
    build: .
    restart: unless-stopped
    environment:
      <<: *environment
      BIND: 0.0.0.0
      PORT: "8000"
    command:
      - sh
      - -c
      - chartlight prepare && exec gunicorn annotator.wsgi --bind $$BIND:$$PORT --workers 4 --threads 4
    healthcheck:
      test:
        - CMD-SHELL
        - python -c "import urllib.request; urllib.request.urlopen('http://127.0.0.1:$$PORT/healthz')"
      interval: 10s
      timeout: 10s
      start_period: 2m
    # Loopback only: a TLS proxy on the host faces the network.
    ports: ["127.0.0.1:8000:8000"]
    volumes: [web:/data]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  worker:
    build: .
    restart: unless-stopped
    init: true
    environment: *environment
    command: [chartlight, worker]
    healthcheck:
      test: [CMD, chartlight, worker, --check]
      interval: 30s
      timeout: 20s
      start_period: 1m
    volumes: [worker:/data]
    depends_on:
      web: { condition: service_healthy }

  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    volumes: [redis:/data]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: chartlight
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    healthcheck:
      # Over TCP: while it first sets itself up, PostgreSQL answers on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=chartlight]
      interval: 5s
    volumes: [postgres:/var/lib/postgresql/data]

volumes:
  web:
  worker:
  redis:
  postgres:
