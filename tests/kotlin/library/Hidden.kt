package library.hidden

/** It is renamed, though a kept function returns it. */
class Token(private val value: Int) {
    override fun toString() = "token $value"
}

class Unused

fun helper(n: Int) = n * 3
