# frozen_string_literal: true

require "minitest/autorun"
require "shop/money"

class MoneyTest < Minitest::Test
  def test_pads_the_cents
    assert_equal "7.05", Shop::Money.display(705)
  end
end
