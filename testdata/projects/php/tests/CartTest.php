<?php

declare(strict_types=1);

namespace Shop\Tests;

use PHPUnit\Framework\TestCase;
use Shop\Cart;

final class CartTest extends TestCase
{
    public function testAddsPrices(): void
    {
        $cart = new Cart();
        $cart->add(250);
        $cart->add(100);
        $this->assertSame(350, $cart->total());
    }

    public function testTakesATenthOffALargeOrder(): void
    {
        $cart = new Cart();
        $cart->add(20_000);
        $this->assertSame(18_000, $cart->total());
    }

    /**
     * @testWith [0]
     *           [-1]
     */
    public function testRefusesAFreeItem(int $price): void
    {
        $this->expectException(\InvalidArgumentException::class);
        (new Cart())->add($price);
    }
}
