# A fifth of a table is copied.
steps:
  - read: {connection: shop, table: sales}
  - filter: sold_on >= date '2024-03-10'
  - derive:
      amount: price * quantity
  - write: {connection: dw, table: result.recent, create: true}
