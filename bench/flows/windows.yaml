# Three orders over 1.5 million rows, of which few are kept.
steps:
  - read: {connection: shop, table: sales}
  - filter: id < 1500000
  - select: [id, customer, product, store, price]
  - derive:
      by_customer: sum(price) over (partition by customer order by id)
      by_product: rank() over (partition by product order by price desc)
      by_store: rank() over (partition by store order by price desc)
  - filter: by_product = 1 or by_store = 1 or by_customer > 1400
  - write: {connection: dw, table: result.notable, create: true}
