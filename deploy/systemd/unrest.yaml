# Copy this to /etc/unrest/unrest.yaml, and put in your own APIs.
store: /var/lib/unrest/unrest.db
dashboard: {listen: "127.0.0.1:8377"}
apis:
  shop:
    spec: https://shop.test/openapi.json
    headers: {Authorization: "Bearer ${SHOP_TOKEN}"}
