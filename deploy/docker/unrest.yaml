store: postgresql://unrest@postgres/unrest # The password comes from PGPASSWORD.
dashboard: {listen: "0.0.0.0:8377", token: "${UNREST_DASHBOARD_TOKEN}"}
apis:
  shop:
    spec: https://shop.test/openapi.json
    headers: {Authorization: "Bearer ${SHOP_TOKEN}"}
