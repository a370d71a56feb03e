orders:
  files: orders.jsonl
  fields: {id: id, user: customer.id, amount: total_cents, time: created_at}
  minor-units: 2
  dimensions: {country: customer.address.country}

payments:
  files: payments.jsonl
  fields: {id: id, order: order, amount: amount_cents, time: created}
  minor-units: 2
  where: {status: succeeded}

warehouse: {path: ./warehouse}
