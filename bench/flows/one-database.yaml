# A star join whose tables and target are in one database.
steps:
  - id: customers
    read: {connection: dw, table: customers}
  - read: {connection: dw, table: visits}
  - lookup: {with: customers, using: [customer], fetch: [region]}
  - aggregate:
      by: [region, visited_on]
      compute:
        spent: sum(spent)
  - write: {connection: dw, table: result.spending, create: true}
