# The variables come from the Secret "paylake". S3 is reached with the pods' own AWS identity.
orders:
  kafka: {bootstrap-servers: "kafka:9092", topic: orders}
payments:
  kafka: {bootstrap-servers: "kafka:9092", topic: payments}
warehouse:
  catalog:
    type: jdbc
    uri: jdbc:postgresql://postgres/paylake
    jdbc.user: paylake
    jdbc.password: ${DATABASE_PASSWORD}
    warehouse: s3://your-bucket/warehouse
checkpoints:
  path: s3://your-bucket/checkpoints
