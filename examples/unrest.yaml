# A configuration for the bundled bookshop. Serve the shop first:
#   unrest demo --serve --listen 127.0.0.1:8380 --faults all
apis:
  bookshop:
    spec: http://127.0.0.1:8380/openapi.json
    url: http://127.0.0.1:8380
    # The first user does the testing; the second tries to read what the first one made.
    # Keep real secrets out of the file by writing "${VARIABLE}" in their place.
    users:
      - name: alice
        login: {url: /login, json: {username: alice, password: down-the-rabbit-hole}}
      - name: bob
        api_key: demo-key-of-bob
    # Reads that must not show one user another's object.
    private:
      - GET /orders/{orderId}
