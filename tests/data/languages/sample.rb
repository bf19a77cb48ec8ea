require 'json'
require_relative 'item'

module Shop
  MAX_ITEMS = 10
  Point = Struct.new(:x, :y) do
    def length; end
  end

  # Adds logging.
  module Logging
    def log(message); end
  end

  # Holds items.
  class Cart < Base
    include Logging
    attr_reader :items, :total
    has_many :orders

    def initialize(items = [])
      # Not the doc.
      @items = items
    end

    def self.load(id)
      new
    end

    class << self
      def empty; end
    end

    def empty? = items.empty?
    def total=(value); end
    def [](index); end
    alias size total

    private def secret; end
  end
end

class Shop::Order
end

def helper; end

RSpec.describe Shop::Cart do
  it 'adds an item' do
    expect(1).to eq 1
  end
end
