# A small API for which one fixed answer, the example of `Book`, is always right.
openapi: 3.0.3
info: {title: Catalogue, version: "1"}
paths:
  /books/{id}:
    get:
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer, minimum: 1, maximum: 1000000}}
        - {name: language, in: query, schema: {type: string, enum: [de, en, fr, ja]}}
      responses:
        "200": {$ref: "#/components/responses/Book"}
  /lookup:
    get:
      parameters:
        - {name: code, in: query, required: true, schema: {type: string, pattern: "^97[89][0-9]{10}$"}}
        - {name: shop, in: query, schema: {type: string, format: uuid}}
        - {name: as_of, in: query, schema: {type: string, format: date}}
      responses:
        "200": {$ref: "#/components/responses/Book"}
  /recommendation:
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [reader, interests]
              properties:
                reader:
                  type: object
                  additionalProperties: false
                  required: [email]
                  properties:
                    email: {type: string, format: email}
                    age: {type: integer, minimum: 6, maximum: 120}
                interests: {type: array, minItems: 1, maxItems: 5, items: {type: string, maxLength: 20}}
                budget: {type: number, minimum: 0, maximum: 500}
                gift: {type: boolean}
      responses:
        "200": {$ref: "#/components/responses/Book"}
components:
  responses:
    Book:
      description: A book
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Book"}
  schemas:
    Book:
      type: object
      required: [title, isbn, price, author]
      properties:
        title: {type: string, minLength: 1}
        isbn: {type: string, pattern: "^[0-9]{13}$"}
        price: {type: number, minimum: 0}
        in_stock: {type: boolean}
        tags: {type: array, items: {type: string}}
        published: {type: string, format: date-time}
        author:
          type: object
          required: [name]
          properties:
            name: {type: string}
            homepage: {type: string, format: uri}
      example:
        title: The Quiet Harbour
        isbn: "9780000000002"
        price: 18.5
        in_stock: true
        tags: [fiction, sea]
        published: "2021-03-04T09:00:00Z"
        author: {name: Ada Marsh, homepage: "https://example.com/marsh"}
