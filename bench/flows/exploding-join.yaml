# 31,000 rows become three million wide ones.
steps:
  - id: instalments
    read: {connection: shop, table: instalments}
  - read: {connection: shop, table: contracts}
  - join: {with: instalments, using: [tariff]}
  - write: {connection: dw, table: result.schedule, create: true}
