# Two embedded H2 databases. Paths start at this file.
# A server would be: url: jdbc:postgresql://localhost:5432/shop, with user: and password: ${SHOP_PASSWORD}
shop:                    # orders (indexed by date), lineitem
  url: jdbc:h2:./tpch-data/shop
warehouse:               # customer, nation, region
  url: jdbc:h2:./tpch-data/warehouse
