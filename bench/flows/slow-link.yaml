# Work that the engine does sooner than the source, behind a link that takes longer still.
steps:
  - read: {connection: far, table: notes}
  - derive:
      payment: regexp_replace(regexp_replace(note, '[0-9]+', ''), '[ ,]+', '-')
      digit: regexp_extract(note, '[0-9]')
  - aggregate:
      by: [payment, digit]
      compute:
        sales: count(*)
  - write: {connection: dw, table: result.payments, create: true}
