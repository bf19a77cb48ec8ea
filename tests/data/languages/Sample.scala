package shop.carts

import shop.tax.Rates
import shop.items.{Item, Price => Cost}
import shop.util._

/** A customer's cart. */
@deprecated("old")
class Cart[T](val owner: String, tax: Rates) extends Base(owner) with Priced {
  private var items: List[Item] = Nil
  def this() = this("", new Rates(1))
  def add(item: Item): Cart[T] = {
    val n = item.price max 1
    for (each <- items) items.map(x => log[Int](s"$x"))
    this match { case Line(a, b: Item) => super.add(a, count = 2) }
  }
  def +(other: shop.Item) = add(other)
}

object Cart {
  val Limit = 20
  type Id = Long
  def apply(): Cart[Int] = new Cart()
}

case class Line(item: Item, count: Int = 1)

trait Priced:
  val unit: String
  def price: Int

enum Size:
  case Small, Large

extension (line: Line) def total: Int = line.count

given byCount: Ordering[Line] = ???

package object util {}
