# Six million rows become a few hundred.
steps:
  - read: {connection: shop, table: sales}
  - aggregate:
      by: [store, {year: extract(year from sold_on)}]
      compute:
        revenue: sum(price * quantity)
        dearest: max(price)
        sales: count(*)
  - write: {connection: dw, table: result.revenue, create: true}
