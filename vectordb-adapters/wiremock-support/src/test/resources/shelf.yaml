# A made-up API with each of the habits that StrictSchemas corrects.
openapi: 3.0.3
paths:
  /shelves/{name}:
    put:
      parameters:
        - {in: header, name: Version, required: true}
        - {in: query, name: wait}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Shelf'}
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                required: [count]
                properties:
                  count: {type: integer}
components:
  schemas:
    Shelf:
      type: object
      properties:
        books: {type: array, maxLength: 2, items: {type: string}}
        wood: {type: string, x-enum: [oak, pine]}
        label: {type: string, nullable: true}
        above: {$ref: '#/components/schemas/Shelf'}
