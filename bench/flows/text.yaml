# Regular expressions over a quarter of a table.
steps:
  - read: {connection: shop, table: sales}
  - filter: id < 1500000
  - derive:
      payment: regexp_replace(regexp_replace(note, '[0-9]+', ''), '[ ,]+', '-')
      digit: regexp_extract(note, '[0-9]')
  - aggregate:
      by: [payment, digit]
      compute:
        sales: count(*)
  - write: {connection: dw, table: result.payments, create: true}
