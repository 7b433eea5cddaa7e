# A shared server with PostgreSQL and a Dask cluster: see docs/cluster.md.
name: neural-kwic

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-settings: &settings
  NEURAL_KWIC_DATABASE_URL: postgresql://kwic@database/kwic
  NEURAL_KWIC_SCHEDULER: tcp://scheduler:8786
  # Apart from the URL, where some characters would need escaping.
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}

x-stored: &stored
  volumes: [data:/data, cache:/cache]
  depends_on:
    database:
      condition: service_healthy

services:
  web:
    <<: [*app, *stored]
    environment:
      <<: *settings
      NEURAL_KWIC_PUBLIC_URL:
      NEURAL_KWIC_QUOTA_MB:
      NEURAL_KWIC_JOBS_PER_USER:
      FORWARDED_ALLOW_IPS:
    ports: ["${WEB_ADDRESS:-127.0.0.1:8000}:8000"]
    networks: [default, private]

  worker:
    <<: [*app, *stored]
    command: [worker]
    environment:
      <<: *settings
      NEURAL_KWIC_WORKERS:
    # Pages stay quick while a job runs.
    cpu_shares: 256
    healthcheck:
      disable: true
    networks: [private]

  scheduler:
    <<: *app
    command: [scheduler]
    environment:
      NEURAL_KWIC_SCHEDULER: tcp://scheduler:8786
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('scheduler', 8786))"]
    networks: [private]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: kwic
      POSTGRES_PASSWORD: *password
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, kwic]
      interval: 5s
      retries: 12
    volumes: [database:/var/lib/postgresql/data]
    networks: [private]

networks:
  # The scheduler runs any code that it is sent, so nothing outside may reach it.
  private:
    internal: true

volumes:
  data:
  cache:
  database:
