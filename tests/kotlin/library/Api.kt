// A library that is shrunk, and then given to the Kotlin compiler. Its rules keep `library`'s public members.
package library

import library.hidden.*

typealias Names = List<String>

interface Greeter {
    val name: String

    fun greet(times: Int = 2) = "hello $name".repeat(times)
}

sealed interface Reply {
    data class Text(val text: String = "empty") : Reply
    data object Silence : Reply
}

@JvmInline
value class Id(val number: Int) {
    fun next() = Id(number + 1)
}

class Counter(start: Int = 1) {
    var count = start
        private set
    val lazily by lazy { helper(count) }

    fun add(step: Int = 1) = apply { count += step }
    suspend fun later(): Names = listOf("later")
    fun token() = Token(count)
    private fun neverCalled() = Unused()

    companion object {
        const val LIMIT = 9

        @JvmStatic
        fun full() = Counter(LIMIT)
    }
}
