using Xunit;

namespace Shop.Tests;

public class CartTests
{
    private readonly Cart cart = new();

    [Fact]
    public void AddsPrices()
    {
        cart.Add(250);
        cart.Add(100);
        Assert.Equal(350, cart.Total());
    }

    [Fact]
    public void TakesATenthOffALargeOrder()
    {
        cart.Add(20_000);
        Assert.Equal(18_000, cart.Total());
    }

    [Theory]
    [InlineData(0)]
    [InlineData(-1)]
    public void RefusesAFreeItem(int price)
    {
        Assert.Throws<ArgumentException>(() => cart.Add(price));
    }
}
