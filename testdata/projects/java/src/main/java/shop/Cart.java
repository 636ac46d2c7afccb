package shop;

import java.util.ArrayList;
import java.util.List;

/** Prices in cents, with a discount on large orders. */
public final class Cart {
    private static final int DISCOUNT_FROM = 10_000;

    private final List<Integer> prices = new ArrayList<>();

    public void add(int cents) {
        if (cents <= 0) {
            throw new IllegalArgumentException("a price must be positive");
        }
        prices.add(cents);
    }

    public int total() {
        int sum = 0;
        for (int price : prices) {
            sum += price;
        }
        if (sum >= DISCOUNT_FROM) {
            return sum - sum / 10;
        }
        return sum;
    }
}
