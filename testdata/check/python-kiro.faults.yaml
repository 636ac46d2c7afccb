unbuilt:
  - IF the unit price is greater than 10000 THEN the system SHALL reject the order with 422
  - IF the quantity is less than 1 or greater than 20 THEN the system SHALL reject the order with 422
  - IF the customer is longer than 50 characters THEN the system SHALL reject the order with 422
  - IF a client ships an order that is cancelled THEN the system SHALL return 409
  - IF a client cancels an order that is already cancelled THEN the system SHALL return 409
  - WHEN a client lists orders with a customer filter THEN the system SHALL return only the orders of that customer
  - WHEN an order has a total over 500 THEN the system SHALL add no shipping fee
  - WHEN an order is created THEN the system SHALL calculate the tax on its total
  - WHEN a client lists orders THEN the system SHALL return them newest first
  - WHEN a client cancels an order THEN the system SHALL refund its total
  - WHEN a client ships an order THEN the system SHALL set its status to "delivered"
  - IF the customer has an unpaid order THEN the system SHALL reject the order with 422
faults:
  - name: a rule unbuilt, with its id on the renamed test of a rule that the spec lacks
    unshown: [REQ-1.3]
    edits:
      - {file: app/models.py, old: " = Field(ge=1, le=50)", new: ""}
      - {file: tests/test_orders.py, old: "@pytest.mark.parametrize…422\n\n\n", new: ""}
      - file: tests/test_orders.py
        old: "def test_nameless_buyer_is_refused():"
        new: "def test_quantity_between_1_and_50():\n    \"\"\"Validates: Requirements 1.3\"\"\""
  - name: a rule unbuilt, with its id on the plain test
    unshown: [REQ-1.4]
    edits:
      - {file: app/orders.py, old: "        if new.quantity >= …DISCOUNT)\n", new: ""}
      - {file: tests/test_orders.py, old: "def test_large_orders…800\n\n\n", new: ""}
      - {file: tests/test_orders.py, old: "def test_create_order():", new: "def test_create_order():\n    \"\"\"Validates: Requirements 1.4\"\"\""}
  - name: a filter ignored
    unshown: [REQ-2.4]
    edits:
      - {file: app/main.py, old: "orders.select(status)", new: "orders.select(None)"}
      - {file: tests/test_orders.py, old: "for order in listed] == [2]", new: "for order in listed][-1] == 2"}
  - name: a handler faked
    unshown: [REQ-2.1, REQ-2.2]
    edits:
      - file: app/main.py
        old: "return orders.find(order_id)"
        new: 'return Order(id=1, customer="ada", quantity=2, unit_price=150, total=300)'
      - {file: tests/test_orders.py, old: "def test_get_unknown_order…404\n\n\n", new: ""}
