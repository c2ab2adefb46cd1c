params:
  since: {type: date, default: 2024-01-01}
steps:
  - id: sales
    read: {connection: shop, table: orders}
  - id: recent
    filter: ordered_on >= :since and status <> 'void'
  - id: per_region
    aggregate:
      by: [region]
      compute:
        total: sum(amount)
        orders: count(*)
  - id: load
    write: {connection: shop, table: revenue, mode: replace}
