// It is compiled against the library, and again against the shrunk library.
package client

import kotlin.coroutines.*
import library.*

fun describe(reply: Reply) = when (reply) {
    is Reply.Text -> reply.copy().text
    Reply.Silence -> "silence"
}

fun main() {
    val greeter = object : Greeter {
        override val name = "you"
    }
    println(greeter.greet() + describe(Reply.Text()) + describe(Reply.Silence) + Id(1).next())
    val counter = Counter().add().add(step = 3)
    println("${counter.count} ${counter.lazily} ${counter.token()} ${Counter.full().count == Counter.LIMIT}")
    suspend {
        val names: Names = counter.later()
        println(names.first().length)
    }.startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })
    println(listOf(1, "two", 3.0).firstOf<String>())
    deferred(Mode.LOUD) { partOne() + partTwo("?") + sizeOne + sizeTwo }.run()
}
