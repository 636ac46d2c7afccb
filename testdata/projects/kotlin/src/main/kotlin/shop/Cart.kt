package shop

/** A shopping cart. Prices are in cents. */
class Cart {
    private val prices = mutableListOf<Int>()

    fun add(price: Int) {
        require(price > 0) { "a price must be positive" }
        prices.add(price)
    }

    fun total(): Int {
        val sum = prices.sum()
        return if (sum >= 10_000) sum - sum / 10 else sum
    }
}
