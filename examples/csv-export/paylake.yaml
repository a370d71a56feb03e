# Both inputs read the same file, so a row with no payment time is simply an unpaid order.
orders:
  files: export.csv
  fields: {id: Order no, user: Customer, amount: Total, time: Ordered at}
  currency: EUR
  decimal-mark: comma
  dimensions: {city: City}

payments:
  files: export.csv
  fields: {order: Order no, amount: Total, time: Paid at}
  currency: EUR
  decimal-mark: comma

time-zone: Europe/Berlin
warehouse: {path: ./warehouse}
