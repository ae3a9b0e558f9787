# Put your APIs into unrest.yaml, and POSTGRES_PASSWORD, UNREST_DASHBOARD_TOKEN and SHOP_TOKEN into .env.
# Then: docker compose up --build --detach
name: unrest

services:
  unrest:
    build: {context: ../.., dockerfile: deploy/docker/Dockerfile}
    image: unrest:local
    pull_policy: build
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      UNREST_DASHBOARD_TOKEN: ${UNREST_DASHBOARD_TOKEN:?set it in .env}
      SHOP_TOKEN: ${SHOP_TOKEN:?set it in .env}
    volumes: ["./unrest.yaml:/etc/unrest/unrest.yaml:ro"]
    ports: ["127.0.0.1:8377:8377"]
    depends_on:
      postgres: {condition: service_healthy}
    restart: unless-stopped
    stop_grace_period: 35s # For the bots to clean up. What they leave, the next start deletes.
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:15
    command: [postgres, -c, max_connections=300] # Each bot has one, so an API takes five or more.
    environment:
      POSTGRES_USER: unrest
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["store:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=unrest]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  store:
