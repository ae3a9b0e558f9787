store: ${UNREST_STORE}
dashboard: {listen: "0.0.0.0:8377", token: "${UNREST_DASHBOARD_TOKEN}", hosts: [unrest.unrest.svc]}
apis:
  shop:
    spec: https://shop.test/openapi.json
    headers: {Authorization: "Bearer ${SHOP_TOKEN}"}
