from app.models import NewOrder, Order

BULK_QUANTITY = 10
BULK_DISCOUNT = 0.2


class OrderNotFound(Exception):
    pass


class AlreadyShipped(Exception):
    pass


class Orders:
    def __init__(self) -> None:
        self.by_id: dict[int, Order] = {}

    def place(self, new: NewOrder) -> Order:
        total = new.quantity * new.unit_price
        if new.quantity >= BULK_QUANTITY:
            total -= int(total * BULK_DISCOUNT)
        order = Order(id=len(self.by_id) + 1, total=total, **new.model_dump())
        self.by_id[order.id] = order
        return order

    def find(self, order_id: int) -> Order:
        if order_id not in self.by_id:
            raise OrderNotFound
        return self.by_id[order_id]

    def select(self, status: str | None) -> list[Order]:
        found = list(self.by_id.values())
        if status:
            found = [order for order in found if order.status == status]
        return found

    def ship(self, order_id: int) -> Order:
        order = self.find(order_id)
        order.status = "shipped"
        return order

    def cancel(self, order_id: int) -> Order:
        order = self.find(order_id)
        if order.status == "shipped":
            raise AlreadyShipped
        order.status = "cancelled"
        return order
