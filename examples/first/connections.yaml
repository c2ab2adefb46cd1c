shop:
  url: ${SHOP_URL:-jdbc:postgresql://localhost:5432/shop}
  user: ${SHOP_USER:-etl}
  password: ${SHOP_PASSWORD:-}
