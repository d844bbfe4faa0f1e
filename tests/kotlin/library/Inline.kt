package library

enum class Mode { QUIET, LOUD }

inline fun <reified T> Iterable<*>.firstOf(): T? = firstOrNull { it is T } as T?

inline fun deferred(mode: Mode, crossinline block: () -> String) = object : Runnable {
    override fun run() = println(when (mode) { Mode.LOUD -> block().uppercase(); Mode.QUIET -> block() })
}
