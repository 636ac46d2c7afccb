# frozen_string_literal: true

module Shop
  # Writes amounts for people.
  module Money
    def self.display(cents)
      format("%<whole>d.%<rest>02d", whole: cents / 100, rest: cents % 100)
    end
  end
end
