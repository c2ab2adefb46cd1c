# Six million rows are grouped by a column of a small table in another database.
steps:
  - id: products
    read: {connection: crm, table: products}
  - read: {connection: shop, table: sales}
  - lookup: {with: products, using: [product], fetch: [category]}
  - aggregate:
      by: [category]
      compute:
        revenue: sum(price * quantity)
        items: sum(quantity)
  - write: {connection: dw, table: result.categories, create: true}
