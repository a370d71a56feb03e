# Set KAFKA_SERVERS, KAFKA_PROTOCOL (SASL_SSL, or SASL_PLAINTEXT on a trusted network),
# KAFKA_USER and KAFKA_PASSWORD. The messages are JSON with the default field names.
orders:
  kafka:
    bootstrap-servers: ${KAFKA_SERVERS}
    topic: orders
    properties: &secured
      security.protocol: ${KAFKA_PROTOCOL}
      sasl.mechanism: SCRAM-SHA-256
      sasl.jaas.config: >-
        org.apache.kafka.common.security.scram.ScramLoginModule required
        username="${KAFKA_USER}" password="${KAFKA_PASSWORD}";

payments:
  kafka:
    bootstrap-servers: ${KAFKA_SERVERS}
    topic: payments
    properties: *secured

warehouse: {path: ./warehouse}
