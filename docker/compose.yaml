# docker compose -f docker/compose.yaml up --build
# Every port is on this machine's loopback, which is why it can do without tokens and passwords.
name: gavel

services:
  server:
    image: gavel
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      GAVEL_ALLOW_ANONYMOUS: "true"
      # For Prometheus, and for the port below.
      GAVEL_ADMIN_HTTP: 0.0.0.0:7781
      # Of 16 or more random characters. Without it, one is generated and kept in the volume.
      GAVEL_ADMIN_TOKEN:
    ports:
      - 127.0.0.1:7777:7777/udp
      - 127.0.0.1:7780:7780
      - 127.0.0.1:7781:7781
    volumes:
      - data:/data
    read_only: true
    cap_drop: [ALL]
    stop_grace_period: 20s
    restart: unless-stopped

  bots:
    image: gavel
    pull_policy: never
    command: [bots, --count, "8", --duration, "31536000", --resume-for, "10", --no-cache]
    # On the server's loopback they can learn its certificate's hash.
    network_mode: service:server
    healthcheck:
      disable: true
    depends_on:
      server:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped

  prometheus:
    image: docker.io/prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - metrics:/prometheus
    restart: unless-stopped

  grafana:
    image: docker.io/grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/gavel.json
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
    depends_on: [prometheus]
    restart: unless-stopped

volumes:
  data:
  metrics:
