# nymgate in front of Ollama. The proxy won't start without a key, so make one first:
#   docker compose run --rm --no-deps nymgate keys create me --admin
#   docker compose up -d
name: nymgate

services:
  nymgate:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      NYMGATE_UPSTREAM: http://ollama:11434/v1
      NYMGATE_ALLOWED_HOSTS: nymgate # the name that other services here call it by
    ports:
      - 127.0.0.1:8787:8787
    volumes:
      - data:/data
      - key:/key
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 75s # longer than shutdown_timeout
    restart: unless-stopped
    depends_on:
      ollama:
        condition: service_healthy

  # It publishes no port, so that clients go through the proxy.
  ollama:
    image: ollama/ollama:0.24.0
    volumes:
      - models:/root/.ollama
    healthcheck:
      test: [CMD, ollama, list]
      interval: 10s
    restart: unless-stopped

volumes:
  data:
  key:
  models:
