<?php

declare(strict_types=1);

namespace Shop;

/** A shopping cart. Prices are in cents. */
final class Cart
{
    /** @var list<int> */
    private array $prices = [];

    public function add(int $price): void
    {
        if ($price <= 0) {
            throw new \InvalidArgumentException('a price must be positive');
        }
        $this->prices[] = $price;
    }

    public function total(): int
    {
        $sum = array_sum($this->prices);
        return $sum >= 10_000 ? $sum - intdiv($sum, 10) : $sum;
    }
}
