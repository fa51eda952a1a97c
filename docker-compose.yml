# PostgreSQL, the site and the refit worker on one machine. See docs/deployment.md.
name: turnout

x-turnout: &turnout
  build: .
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    database:
      condition: service_healthy
  volumes:
    - socket:/var/run/postgresql
  environment:
    TURNOUT_DATABASE_URL: postgresql://turnout@/turnout?host=/var/run/postgresql
    # A proxy on the host reaches the site from this network's gateway.
    TURNOUT_TRUSTED_PROXIES: 172.29.0.1 ${TURNOUT_TRUSTED_PROXIES:-}
    TURNOUT_PUBLIC_URL: ${TURNOUT_PUBLIC_URL:-}
    TURNOUT_METRICS_TOKEN: ${TURNOUT_METRICS_TOKEN:-}
    TURNOUT_MODEL: ${TURNOUT_MODEL:-}
    TURNOUT_REPORTS_PER_ADDRESS: ${TURNOUT_REPORTS_PER_ADDRESS:-}
    TURNOUT_LOG_LEVEL: ${TURNOUT_LOG_LEVEL:-}

services:
  database:
    image: postgres:15
    restart: unless-stopped
    # It needs no password because it has no network: the only way in is the shared socket.
    network_mode: none
    environment:
      POSTGRES_USER: turnout
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # By TCP, because the image's first-run server answers on the socket and then stops.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, turnout]
      interval: 2s
      retries: 30

  web:
    <<: *turnout
    command: [serve, --host, 0.0.0.0, --workers, "2", --no-worker]
    # Keep this on loopback: whoever reaches it is believed about X-Forwarded-For.
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/healthz")
      interval: 10s
      timeout: 5s
      start_period: 30s

  worker:
    <<: *turnout
    command: [worker]

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.0.0/24
          gateway: 172.29.0.1

volumes:
  database:
  socket:
