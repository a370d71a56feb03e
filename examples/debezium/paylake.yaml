# Two MySQL tables, captured with no schemas in the messages. For topics, replace files by kafka.
orders:
  files: orders.jsonl
  format: debezium-json
  fields: {id: id, amount: total, time: created_at}
  decimal-scale: 2        # total is a DECIMAL(10,2), which Debezium writes as base64
  epoch-is-local: true    # created_at is a DATETIME, which has no zone

payments:
  files: payments.jsonl
  format: debezium-json
  fields: {id: id, order: order_id, amount: amount, time: paid_at}
  decimal-scale: 2
  epoch-is-local: true
  where: {status: SUCCESS}

time-zone: Asia/Shanghai
warehouse: {path: ./warehouse}
