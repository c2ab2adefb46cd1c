# Half a million rows are merged into a million.
steps:
  - read: {connection: shop, table: sales}
  - filter: id >= 750000 and id < 1250000
  - select: [id, customer, price]
  - write: {connection: dw, table: result.ledger, mode: merge}
