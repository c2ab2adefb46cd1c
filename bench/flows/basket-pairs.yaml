# 1.5 million rows become thirty million pairs, and then a few rows.
steps:
  - read: {connection: shop, table: sales}
  - id: lines
    filter: id < 1500000
  - id: others
    select: [basket, {other_quantity: quantity}, {other_price: price}]
  - from: lines
    join: {with: others, using: [basket]}
  - aggregate:
      by: [quantity, other_quantity]
      compute:
        pairs: count(*)
        gap: sum(price - other_price)
  - write: {connection: dw, table: result.pairs, create: true}
