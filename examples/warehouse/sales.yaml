# A day's sales, through five lookups and two dimensions with history, into a fact table.
# The three targets commit together. To try it, from this folder:
#   ../../steelyard compare sales.yaml
#   ../../steelyard run sales.yaml
steps:
  - {id: stores, read: {connection: shop, table: store}}
  - {id: regions, read: {connection: shop, table: region}}
  - {id: channels, read: {connection: shop, table: channel}}
  - {id: rates, read: {connection: shop, table: rate}}
  - {id: categories, read: {connection: shop, table: category}}

  - {id: sales, read: {connection: shop, table: sale}}
  - lookup: {with: stores, using: [store_id], fetch: [region_id]}
  - lookup: {with: regions, using: [region_id], fetch: [{region: name}]}
  - lookup: {with: channels, using: [channel_id], fetch: [{channel: name}]}
  - lookup: {with: rates, using: [currency], fetch: [eur]}
  - lookup: {with: categories, using: [category_id], fetch: [{category: name}]}

  # A move opens a new version of the customer. A new phone number is written to all versions.
  - id: customer_version
    dimension:
      connection: dw
      table: dim_customer
      keys: [customer_id]
      surrogate: customer_key
      history: [city]
      overwrite: [phone]
      as_of: sold_at
      valid_from: valid_from
      valid_to: valid_to
      version: version
      unknown: -1

  - id: product_version
    dimension:
      connection: dw
      table: dim_product
      keys: [sku]
      surrogate: product_key
      history: [list_price]
      update: [category]
      as_of: sold_at
      valid_from: valid_from
      valid_to: valid_to
      current: is_current

  - derive:
      amount_eur: quantity * list_price * eur
      loaded_at: localtimestamp
  - select: [sale_id, customer_key, product_key, region, channel, amount_eur, loaded_at]

  # loaded_at is written with a change, but is not itself one.
  - id: facts
    write:
      connection: dw
      table: fact_sale
      mode: merge
      compare: [customer_key, product_key, region, channel, amount_eur]
