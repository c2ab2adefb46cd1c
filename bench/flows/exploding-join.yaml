# 16,000 rows become 1.5 million wide ones.
steps:
  - id: instalments
    read: {connection: shop, table: instalments}
  - read: {connection: shop, table: contracts}
  - join: {with: instalments, using: [tariff]}
  - write: {connection: dw, table: result.schedule, create: true}
