package shop

import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith

class CartTest {
    private val cart = Cart()

    @Test
    fun addsPrices() {
        cart.add(250)
        cart.add(100)
        assertEquals(350, cart.total())
    }

    @Test
    fun `takes a tenth off a large order`() {
        cart.add(20_000)
        assertEquals(18_000, cart.total())
    }

    @Test
    fun refusesAFreeItem() {
        val refusal = assertFailsWith<IllegalArgumentException> { cart.add(0) }
        assertEquals("a price must be positive", refusal.message)
    }
}
