# A class on one machine, behind TLS. docs/install.md has the first steps.
#   UIR_HOST=uir.example.edu docker compose up --detach
# With COMPOSE_PROFILES=workers, the server hands its jobs to workers through Redis.
name: uir

x-grader: &grader
  image: uir-oracle
  build:
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs:
    - /tmp:exec,size=4g
  cap_drop: [ALL]
  security_opt:
    - no-new-privileges:true
    # These three let bubblewrap make its namespaces, mount in them, and mount a new /proc.
    - seccomp=./seccomp.json
    - apparmor=unconfined
    - systempaths=unconfined
  pids_limit: 8192
  stop_grace_period: 30s

services:
  server:
    <<: *grader
    command: serve --host 0.0.0.0 ${COMPOSE_PROFILES:+--queue redis://redis:6379}
    volumes:
      - data:/data
    networks: [front, queue]

  proxy:
    image: docker.io/library/caddy:2
    command: caddy reverse-proxy --from ${UIR_HOST:-localhost} --to server:8411
    restart: unless-stopped
    depends_on: [server]
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data
    networks: [front]

  redis:
    profiles: [workers]
    image: docker.io/library/redis:7
    # SQLite is the record, so Redis may forget everything.
    command: [redis-server, --save, ""]
    restart: unless-stopped
    networks: [queue]

  worker:
    <<: *grader
    profiles: [workers]
    command: worker --queue redis://redis:6379
    depends_on: [redis]
    healthcheck:
      disable: true
    deploy:
      replicas: ${UIR_WORKERS:-2}
    networks: [queue]

networks:
  front:
  queue:
    internal: true

volumes:
  data:
  certificates:
