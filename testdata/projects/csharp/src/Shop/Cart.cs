namespace Shop;

/// <summary>A shopping cart. Prices are in cents.</summary>
public class Cart
{
    private readonly List<int> prices = [];

    public void Add(int price)
    {
        if (price <= 0)
        {
            throw new ArgumentException("a price must be positive", nameof(price));
        }
        prices.Add(price);
    }

    public int Total()
    {
        var sum = prices.Sum();
        return sum >= 10_000 ? sum - sum / 10 : sum;
    }
}
