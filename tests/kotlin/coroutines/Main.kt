// What the compiler and the coroutines library do without kotlin-reflect.
package coroutines

import kotlin.coroutines.*
import kotlinx.coroutines.*
import kotlinx.coroutines.channels.*
import kotlinx.coroutines.internal.MainDispatcherFactory
import kotlinx.coroutines.sync.*

/** The test lists it in a service file. */
@OptIn(InternalCoroutinesApi::class)
class Factory : MainDispatcherFactory {
    override val loadPriority = 1

    override fun createDispatcher(allFactories: List<MainDispatcherFactory>) = object : MainCoroutineDispatcher() {
        override val immediate get() = this

        override fun dispatch(context: CoroutineContext, block: Runnable) {
            println("dispatched")
            block.run()
        }
    }
}

enum class Season { SPRING, SUMMER, AUTUMN, WINTER }

/** Its list of entries is read, and so stays. */
enum class Side { LEFT, RIGHT }

fun warmth(season: Season?) = when (season) {
    Season.WINTER -> 0
    Season.SUMMER -> 2
    null -> -1
    else -> 1
}

/** It resumes in the middle of both loops and of the `try`, with values of several kinds in its slots. */
suspend fun resume(rounds: Int): String {
    var text = ""
    for (round in 0 until rounds) {
        var weight = 0.5
        while (weight < 3) {
            try {
                yield()
                check(round != 1) { "round $round" }
                weight *= withContext(Dispatchers.Default) { 2L }
            } catch (e: IllegalStateException) {
                delay(1)
                text += e.message
                break
            } finally {
                yield()
                text += weight
            }
        }
    }
    return text
}

/** A continuation prints its place from its field `label` and its `DebugMetadata`. */
fun show(continuation: Continuation<Unit>) {
    println(continuation.toString().substringAfter(" at ").substringBefore('@'))
    continuation.resume(Unit)
}

suspend fun places() {
    repeat(2) {
        suspendCoroutine { show(it) }
        suspendCoroutine { show(it) }
    }
}

inline fun <T> orNull(block: () -> T) = try { block() } catch (e: ArithmeticException) { null }

inline fun <T> passOn(block: () -> T) = block()

fun onTheStack(n: Int) = "a" + n + (orNull { 6 / n } ?: passOn { -1 }) + StringBuilder(passOn { orNull { 1 / n } ?: 7 })

class Message {
    companion object {
        fun serializer() = "the serializer"
    }
}

fun takesText(text: String) = text.length

fun main() {
    runBlocking {
        println(resume(3))
        places()
        withContext(Dispatchers.Main) { println("on the main dispatcher") }
        val (channel, lock) = Channel<Int>(2) to Mutex()
        var sum = 0
        val workers = List(3) { launch(Dispatchers.Default) { for (n in channel) lock.withLock { sum += n } } }
        repeat(100) { channel.send(it) }
        channel.close()
        workers.joinAll()
        println("$sum ${withTimeoutOrNull(1) { awaitCancellation() }}")
    }
    println(sequence { for (n in 0..2) yield(onTheStack(n)) }.toList())
    println(Side.entries)
    for (n in 0..4) println(warmth(if (n < 4) Season.values()[n] else null))
    println("${(::takesText).name} ${::takesText == ::takesText} ${(::takesText).equals(::onTheStack)}")

    val companion = Message::class.java.getDeclaredField("Companion").get(null) as Message.Companion
    println(companion.javaClass.getMethod("serializer").invoke(companion))
    try {
        passOn { 1 / System.getProperty("never set", "").length }
    } catch (e: ArithmeticException) {
        System.err.println("\tat " + e.stackTrace[0])
    }
}
