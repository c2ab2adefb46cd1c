# One costly result feeds three tables.
steps:
  - read: {connection: shop, table: sales}
  - id: totals
    aggregate:
      by: [store, sold_on]
      compute:
        revenue: sum(price * quantity)
  - aggregate: {by: [store], compute: {best: max(revenue)}}
  - write: {connection: dw, table: result.stores, create: true}
  - from: totals
    aggregate: {by: [sold_on], compute: {best: max(revenue)}}
  - write: {connection: dw, table: result.days, create: true}
  - from: totals
    sort: {by: [revenue desc], limit: 100}
  - write: {connection: dw, table: result.records, create: true}
