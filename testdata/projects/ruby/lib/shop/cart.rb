# frozen_string_literal: true

module Shop
  # A shopping cart. Prices are in cents.
  class Cart
    def initialize
      @prices = []
    end

    def add(price)
      raise ArgumentError, "a price must be positive" unless price.positive?

      @prices << price
    end

    def total
      sum = @prices.sum
      sum >= 10_000 ? sum - (sum / 10) : sum
    end
  end
end
