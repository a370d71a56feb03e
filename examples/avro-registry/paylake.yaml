# Set KAFKA_SERVERS and REGISTRY_URL. The records have the default field names.
orders:
  kafka:
    bootstrap-servers: ${KAFKA_SERVERS}
    topic-pattern: shop-orders-.*
  format: avro
  schema-registry: ${REGISTRY_URL}

payments:
  kafka:
    bootstrap-servers: ${KAFKA_SERVERS}
    topic-pattern: shop-payments-.*
  format: avro
  schema-registry: ${REGISTRY_URL}

warehouse: {path: ./warehouse}
