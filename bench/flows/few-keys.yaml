# A list in one database picks about 6% of a big table in another.
steps:
  - id: members
    read: {connection: crm, table: members}
  - read: {connection: shop, table: sales}
  - join: {with: members, using: [customer]}
  - write: {connection: dw, table: result.member_sales, create: true}
