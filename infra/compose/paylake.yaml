orders:
  kafka: {bootstrap-servers: "kafka:9092", topic: orders}
  dimensions: [region]
payments:
  kafka: {bootstrap-servers: "kafka:9092", topic: payments}
warehouse:
  catalog:
    type: jdbc
    uri: jdbc:postgresql://postgres/paylake
    jdbc.user: paylake
    jdbc.password: ${DATABASE_PASSWORD}
    warehouse: s3://lake/warehouse
    s3.endpoint: http://s3
    s3.path-style-access: true
    s3.access-key-id: paylake
    s3.secret-access-key: ${S3_SECRET}
    client.region: us-east-1
checkpoints:
  path: /checkpoints
