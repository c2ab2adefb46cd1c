# New rows meet a far bigger table that is in the target already.
steps:
  - id: visits
    read: {connection: dw, table: visits}
  - read: {connection: shop, table: sales}
  - filter: id < 300000
  - select: [{sale: id}, {id: basket}, {buyer: customer}, price, note]
  - join: {with: visits, using: [id]}
  - write: {connection: dw, table: result.matched, create: true}
