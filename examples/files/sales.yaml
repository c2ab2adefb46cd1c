# Two shops export their sales, each in its own way. No database is needed.
steps:
  - id: sales
    read:
      file: incoming/*.csv
      columns:
        sold_on: date
        product: text
        amount: decimal(10,2)
    max_rejects: 20%
  - aggregate:
      by: [product]
      compute:
        revenue: sum(amount)
  - sort: [revenue desc]
  - write: {file: out/totals.csv, mode: replace}
  - from: sales.rejects
    write: {file: out/bad-lines.jsonl, mode: replace}
