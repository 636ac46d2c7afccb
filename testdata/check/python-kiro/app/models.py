from pydantic import BaseModel, Field


class NewOrder(BaseModel):
    customer: str = Field(min_length=1)
    quantity: int = Field(ge=1, le=50)
    unit_price: int = Field(ge=0)


class Order(NewOrder):
    id: int
    total: int
    status: str = "pending"
