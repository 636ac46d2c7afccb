# frozen_string_literal: true

require "shop/cart"

RSpec.describe Shop::Cart do
  subject(:cart) { described_class.new }

  describe "#total" do
    it "adds prices" do
      cart.add(250)
      cart.add(100)
      expect(cart.total).to eq(350)
    end

    it "takes a tenth off a large order" do
      cart.add(20_000)
      expect(cart.total).to eq(18_000)
    end
  end

  it "refuses a free item" do
    expect { cart.add(0) }.to raise_error(ArgumentError)
  end
end
