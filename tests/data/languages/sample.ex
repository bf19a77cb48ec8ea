defmodule Shop.Cart do
  @moduledoc "A customer's cart."
  alias Shop.{Item, Tax}
  alias Shop.Repo, as: DB
  import Shop.Money
  @limit 20
  defstruct items: []
  @type t :: %__MODULE__{}

  @doc """
  Adds an item.
  """
  @spec add(t, Item.t()) :: t
  def add(cart, nil), do: cart
  def add(%{items: items} = cart, item) when is_map(item) do
    n = items |> Tax.levy(1) |> round
    Enum.map(n, &check/1, fn x -> x end)
  end

  # Never shown.
  defp limit, do: @limit
  defdelegate size(cart), to: Item

  test "adds" do
    :ok
  end
end

defprotocol Priced do
  def price(thing)
end

defimpl Priced, for: Shop.Cart do
  def price(_), do: 0
end
