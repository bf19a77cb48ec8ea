package com.shop

import androidx.compose.runtime.Composable
import androidx.room.Dao // storage
import retrofit2.http.GET

/** The most items in a cart. */
const val MAX_ITEMS = 10

typealias Prices = Map<String, Int>

/** One thing on a shelf. */
data class Item(val name: String, val price: Int = 0)

enum class Size(val code: Int) {
    SMALL(1),
    LARGE(2);

    fun next(): Size = LARGE
}

sealed interface State {
    data object Loading : State
    val id: Int
    fun describe(): String
}

fun interface Listener {
    fun changed()
}

@HiltViewModel
class CartViewModel @Inject constructor(
    private val repository: Repository,
) : ViewModel() {
    private val items = MutableStateFlow(listOf<Item>())
    val count: Int
        get() = items.value.size

    constructor(id: Int) : this(Repository(id)) {
        println(id)
    }

    suspend fun load(id: Int): Item? {
        fun local() = 1
        return null
    }

    companion object {
        private const val TAG = "Cart"

        @JvmStatic
        fun create(): CartViewModel = TODO()
    }
}

fun <T> List<T>.second(): T = this[1]

val String.initial: Char
    get() = this[0]

@Composable
fun CartScreen(model: CartViewModel) {
    val open = remember { mutableStateOf(false) }
}

@Preview(showBackground = true)
@Composable
private fun CartPreview() {
    Text("empty")
}

@Module
@InstallIn(SingletonComponent::class)
object NetworkModule {
    @Provides
    fun client(): Client = Client()
}

interface ShopApi {
    @GET("items")
    suspend fun items(): List<Item>
}

@Dao
interface ItemDao {
    @Query("SELECT * FROM item")
    fun all(): Flow<List<Item>>
}

@Entity(tableName = "item")
data class ItemRow(@PrimaryKey val id: Int)

class Tiny { fun one() = 1 }

class CartTest {
    @Test
    fun `adds an item`() {
        for (i in 0..<3) println(i)
    }
}
