package shop

/** Holds items. */
class Cart(items: List[Item]) {
  def total: Int = {
    items.map(_.price).sum
  }
}

trait Store {
  def get(id: String): Item
}

object Cart {
  def empty = new Cart(Nil)
}
