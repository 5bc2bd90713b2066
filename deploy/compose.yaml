# A whole school: `docker compose up --build`, from this folder. Give each replica a core.
services:
  lab:
    build: ..
    command: ["--workers", "1"]
    deploy:
      replicas: 4
    read_only: true
    restart: unless-stopped

  nginx:
    image: nginx:stable-alpine
    depends_on:
      lab:
        condition: service_healthy
    environment:
      LAB_PORT: "8000"
      # Such as /backprop, with no slash at the end. Empty serves the page at the root.
      LAB_PREFIX: ""
      # The name stands for every replica. Restart nginx after changing their number.
      LAB_SERVERS: "server lab:8000;"
    ports:
      - "8000:8000"
    restart: unless-stopped
    volumes:
      - ./nginx.conf:/etc/nginx/templates/default.conf.template:ro
