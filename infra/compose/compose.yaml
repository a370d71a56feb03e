# A whole stack on one machine, for trying things out. docs/clusters.md has the commands.
name: paylake

x-flink: &flink
  image: paylake:0.1.0
  environment:
    AWS_REQUEST_CHECKSUM_CALCULATION: when_required
    DATABASE_PASSWORD: ${DATABASE_PASSWORD:?Choose a password for PostgreSQL}
    S3_SECRET: ${S3_SECRET:?Choose a secret key for the object store}
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      parallelism.default: 2
      taskmanager.numberOfTaskSlots: 2
      taskmanager.memory.process.size: 2g
      taskmanager.memory.jvm-metaspace.size: 512m
      metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
      metrics.reporter.prom.port: 9249
  volumes:
    - checkpoints:/checkpoints
    - ./paylake.yaml:/etc/paylake/paylake.yaml:ro

services:
  kafka:
    image: apache/kafka:4.2.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes:
      - kafka:/var/lib/kafka/data

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: paylake
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, localhost, -U, paylake]
      interval: 2s
      retries: 30

  # Each folder in /data is a bucket.
  s3:
    image: andrewgaul/s3proxy:2.6.0
    environment:
      S3PROXY_IDENTITY: paylake
      S3PROXY_CREDENTIAL: ${S3_SECRET}
      S3PROXY_IGNORE_UNKNOWN_HEADERS: "true"
    volumes:
      - lake:/data/lake

  jobmanager:
    <<: *flink
    command: jobmanager
    ports:
      - 127.0.0.1:8081:8081

  taskmanager:
    <<: *flink
    command: taskmanager
    deploy:
      replicas: 2
    depends_on: [jobmanager]

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ../prometheus:/etc/prometheus:ro
    ports:
      - 127.0.0.1:9090:9090

  # The command line: docker compose run --rm paylake status
  paylake:
    <<: *flink
    profiles: [tools]
    entrypoint: paylake
    working_dir: /etc/paylake
    depends_on:
      postgres: {condition: service_healthy}
      kafka: {condition: service_started}
      s3: {condition: service_started}

volumes:
  checkpoints:
  kafka:
  lake:
  postgres:
