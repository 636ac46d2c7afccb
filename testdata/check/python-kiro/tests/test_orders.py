import pytest
from fastapi.testclient import TestClient

from app.main import app, orders

client = TestClient(app)


@pytest.fixture(autouse=True)
def empty_shop():
    orders.by_id.clear()


def place(**changes):
    body = {"customer": "ada", "quantity": 2, "unit_price": 150} | changes
    return client.post("/orders", json=body)


def test_create_order():
    response = place()
    assert response.status_code == 201
    assert response.json()["id"] == 1
    assert response.json()["total"] == 300
    assert response.json()["status"] == "pending"


@pytest.mark.parametrize("quantity", [0, 51])
def test_odd_amounts_are_refused(quantity):
    assert place(quantity=quantity).status_code == 422


def test_nameless_buyer_is_refused():
    assert place(customer="").status_code == 422


def test_large_orders_are_cheaper():
    assert place(quantity=10, unit_price=100).json()["total"] == 800


def test_get_order():
    order = place().json()
    assert client.get(f"/orders/{order['id']}").json() == order


def test_get_unknown_order():
    assert client.get("/orders/9").status_code == 404


def test_list_orders():
    place()
    place(customer="bob")
    assert [order["customer"] for order in client.get("/orders").json()] == ["ada", "bob"]


def test_list_what_has_left():
    place()
    place()
    client.post("/orders/2/ship")
    listed = client.get("/orders", params={"status": "shipped"}).json()
    assert [order["id"] for order in listed] == [2]


def test_ship_order():
    place()
    assert client.post("/orders/1/ship").json()["status"] == "shipped"


def test_cancel_order():
    place()
    assert client.post("/orders/1/cancel").json()["status"] == "cancelled"


def test_too_late_to_cancel():
    place()
    client.post("/orders/1/ship")
    assert client.post("/orders/1/cancel").status_code == 409


def test_health():
    assert client.get("/health").json() == {"orders": 0}
