package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class CartTest {
    @Test
    void addsUpPrices() {
        assertEquals("750", Main.answer("500", "250"));
    }

    @Test
    void discountsLargeOrders() {
        Cart cart = new Cart();
        cart.add(20_000);
        assertEquals(18_000, cart.total());
    }

    @Test
    void refusesFreeItems() {
        assertThrows(IllegalArgumentException.class, () -> new Cart().add(0));
    }

    @Test
    void explainsItsUse() {
        assertEquals("usage: shop CENTS...", Main.answer("--help"));
    }
}
