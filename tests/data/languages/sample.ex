defmodule Shop.Cart do
  # Adds an item.
  def add(cart, nil), do: cart
  def add(cart, item) do
    [item | cart]
  end

  defp empty?(cart), do: cart == []
end
