# An empty table with a key, two indexes and a foreign key is filled.
steps:
  - read: {connection: shop, table: sales}
  - filter: id < 1000000
  - select: [id, customer, product, sold_on, price]
  - write: {connection: dw, table: result.facts}
