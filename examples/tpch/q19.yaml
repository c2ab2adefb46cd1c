# TPC-H query 19: the revenue from three kinds of part that were flown and handed over in person.
steps:
  - {id: part, read: {connection: tpch, table: part}}
  - {id: lineitem, read: {connection: tpch, table: lineitem}}
  - id: kinds
    values:
      columns: {brand: text, family: text, most_size: integer, least_quantity: integer, containers: text}
      rows:
        - ["Brand#12", SM, 5, 1, CASE BOX PACK PKG]
        - ["Brand#23", MED, 10, 10, BAG BOX PKG PACK]
        - ["Brand#34", LG, 15, 20, CASE BOX PACK PKG]
  - id: packings
    unnest:
      container: split(containers, ' ')
  - id: wanted
    from: part
    join:
      with: packings
      on: p_brand = brand and p_container = family || ' ' || container and p_size between 1 and most_size
  - id: flown
    from: lineitem
    filter: l_shipmode in ('AIR', 'AIR REG') and l_shipinstruct = 'DELIVER IN PERSON'
  - join: {with: wanted, on: l_partkey = p_partkey and l_quantity - least_quantity between 0 and 10}
  - aggregate: {compute: {revenue: sum(l_extendedprice * (1 - l_discount))}}
  - write: {connection: tpch, table: discounted_revenue, create: true, mode: replace}
