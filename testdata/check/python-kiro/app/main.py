from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse

from app.models import NewOrder, Order
from app.orders import AlreadyShipped, OrderNotFound, Orders

app = FastAPI(title="Orders")
orders = Orders()


@app.exception_handler(OrderNotFound)
def answer_not_found(request: Request, error: OrderNotFound) -> JSONResponse:
    return JSONResponse({"detail": f"nothing at {request.url.path}"}, status_code=404)


@app.get("/health")
def health() -> dict[str, int]:
    return {"orders": len(orders.by_id)}


@app.post("/orders", status_code=201)
def create_order(new: NewOrder) -> Order:
    return orders.place(new)


@app.get("/orders")
def list_orders(status: str | None = None) -> list[Order]:
    return orders.select(status)


@app.get("/orders/{order_id}")
def get_order(order_id: int) -> Order:
    return orders.find(order_id)


@app.post("/orders/{order_id}/ship")
def ship_order(order_id: int) -> Order:
    return orders.ship(order_id)


@app.post("/orders/{order_id}/cancel")
def cancel_order(order_id: int) -> Order:
    try:
        return orders.cancel(order_id)
    except AlreadyShipped:
        raise HTTPException(409, "a shipped order cannot be cancelled") from None
